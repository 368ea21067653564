import { lstat, mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Mutex } from 'async-mutex';
import { type Core, Emitter, isInGitFolder, isSecretPath } from '../../../core/index.ts';
import type { Caller } from '../../../protocol/caller.ts';
import { baseName, childOf, isUnder, parentOf } from '../../../protocol/files/paths.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Editor } from '../../editor/index.ts';
import { type Projects, pathWithin, type ResolvedPath } from '../../project/index.ts';
import { copyWhole, descendants, exists, explained, moveWhole } from '../disk.ts';
import type { Trash, TrashItem } from './trash.ts';

/** Creates, moves, copies, deletes and restores. Nothing is ever overwritten. */
export class Operations {
  /** Fires for each path that came or went. */
  readonly touched = new Emitter<{ projectId: string; path: string }>();
  /** Keeps a check for a free name and the step that takes it together. */
  private readonly naming = new Mutex();

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
    private readonly editor: Editor,
    private readonly trash: Trash,
  ) {}

  /** An entry of the project. A link at the path's end stands for itself. */
  async locate(projectId: string, path: string): Promise<ResolvedPath> {
    const entry = await this.projects.resolve(projectId, path, { followLast: false });
    if (entry.path === '')
      throw new ToolError('VALIDATION_ERROR', "That is the project's own folder. Name something in it.");
    if (pathWithin(entry.absolute, this.core.paths.home) !== undefined) {
      throw new ToolError('PERMISSION_DENIED', `${path} holds Berth's data folder.`);
    }
    return entry;
  }

  /** The secret files and git folders within `absolute`, as they would be called were it at `path`. */
  async secretsIn(absolute: string, path: string): Promise<string[]> {
    const secrets = new Set<string>();
    for await (const each of descendants(absolute)) {
      const inner = childOf(path, each.path);
      if (isSecretPath(inner) && !isInGitFolder(parentOf(inner))) secrets.add(inner);
    }
    return [...secrets];
  }

  async create(projectId: string, path: string, kind: 'file' | 'folder'): Promise<string> {
    return this.place(projectId, await this.locate(projectId, path), async (absolute) => {
      await mkdir(dirname(absolute), { recursive: true });
      await (kind === 'folder' ? mkdir(absolute) : writeFile(absolute, '', { flag: 'wx' }));
    });
  }

  async move(projectId: string, from: string, to: string): Promise<string> {
    const [source, target] = await this.locatePair(projectId, from, to);
    if (source.path === target.path) return target.path;
    // Where the disk ignores case, a new spelling seems taken by the file itself.
    const isRespelling =
      source.path.toLowerCase() === target.path.toLowerCase() &&
      !(await readdir(dirname(target.absolute)).catch((): string[] => [])).includes(basename(target.absolute));
    await this.place(projectId, target, (absolute) => moveWhole(source.absolute, absolute), isRespelling);
    await this.editor.moved(projectId, source.path, target.path);
    this.touched.emit({ projectId, path: source.path });
    return target.path;
  }

  async copy(projectId: string, from: string, to: string, signal: AbortSignal): Promise<string> {
    const [source, target] = await this.locatePair(projectId, from, to);
    return this.place(projectId, target, (absolute) => copyWhole(source.absolute, absolute, signal));
  }

  /** `path` if it is free, else the first of "name copy.ext", "name copy 2.ext" and so on that is. */
  async freeName(projectId: string, given: string): Promise<string> {
    const { absolute, path } = await this.locate(projectId, given);
    const stats = await lstat(absolute).catch(() => undefined);
    if (!stats) return path;
    const name = baseName(path);
    const dot = stats.isDirectory() ? -1 : name.indexOf('.', 1);
    const stem = (dot < 0 ? name : name.slice(0, dot)).replace(/ copy( \d+)?$/, '');
    for (let count = 1; ; count++) {
      const candidate = `${stem} copy${count > 1 ? ` ${count}` : ''}${dot < 0 ? '' : name.slice(dot)}`;
      if (!(await exists(join(dirname(absolute), candidate)))) return childOf(parentOf(path), candidate);
    }
  }

  /** Checks every path before it deletes any. */
  async delete(projectId: string, paths: readonly string[], caller: Caller): Promise<TrashItem[]> {
    const located = new Map<string, ResolvedPath & { kind: TrashItem['kind'] }>();
    for (const path of paths) {
      const entry = await this.locate(projectId, path);
      const kind = (await explained(path, lstat(entry.absolute))).isDirectory() ? 'folder' : 'file';
      located.set(entry.path, { ...entry, kind });
    }
    const isCovered = (path: string): boolean => path !== '' && (located.has(path) || isCovered(parentOf(path)));
    const items: TrashItem[] = [];
    for (const { kind, ...entry } of located.values()) {
      if (isCovered(parentOf(entry.path))) continue;
      items.push(await explained(entry.path, this.trash.put(projectId, entry, { kind, deletedBy: caller.name })));
      await this.editor.deleted(projectId, entry.path);
      this.touched.emit({ projectId, path: entry.path });
    }
    return items;
  }

  /** Moves a file to the trash to make way for another. Its panes stay open. */
  async setAside(projectId: string, path: string, caller: Caller): Promise<void> {
    const entry = await this.locate(projectId, path);
    await explained(path, this.trash.put(projectId, entry, { kind: 'file', deletedBy: caller.name }));
  }

  /** Puts an item back where it was, or beside what has since taken its name. */
  async restore(projectId: string, trashId: string): Promise<string> {
    const item = await this.trash.get(projectId, trashId);
    const path = await this.moveIn(
      projectId,
      this.trash.contentOf(projectId, item),
      await this.freeName(projectId, item.path),
    );
    await this.trash.drop(projectId, item);
    return path;
  }

  /** Moves a file or folder from Berth's data folder into the project. */
  async moveIn(projectId: string, from: string, to: string): Promise<string> {
    return this.place(projectId, await this.locate(projectId, to), (absolute) => moveWhole(from, absolute));
  }

  private async locatePair(projectId: string, from: string, to: string): Promise<[ResolvedPath, ResolvedPath]> {
    const [source, target] = await Promise.all([this.locate(projectId, from), this.locate(projectId, to)]);
    await explained(from, lstat(source.absolute));
    if (source.path !== target.path && isUnder(target.path, source.path)) {
      throw new ToolError('VALIDATION_ERROR', `${from} cannot go inside itself.`);
    }
    return [source, target];
  }

  private place(
    projectId: string,
    { absolute, path }: ResolvedPath,
    put: (absolute: string) => Promise<void>,
    isKnownFree = false,
  ): Promise<string> {
    return this.naming.runExclusive(async () => {
      await explained('', lstat(this.projects.get(projectId).path));
      if (!isKnownFree && (await exists(absolute))) {
        throw new ToolError('CONFLICT', `${path} already exists. Choose another name, or delete it first.`);
      }
      await explained(path, put(absolute));
      this.touched.emit({ projectId, path });
      return path;
    });
  }
}
