import { existsSync } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { Collection, type Core, newId } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import { absolutePath } from './folders.ts';
import { pathWithin, type ResolvedPath, resolvePath } from './resolve-path.ts';

export interface Project {
  projectId: string;
  /** The folder's real path. */
  path: string;
  name: string;
  openedAt: number;
}

export function folderIsGone(root: string): string {
  return `${root} was moved or removed. Put it back, or open its new place.`;
}

/** The folders that the user has opened. */
export class Projects {
  readonly all = new Collection<Project>();
  private readonly forgetSteps: ((projectId: string) => unknown)[] = [];

  constructor(private readonly core: Core) {}

  async load(): Promise<void> {
    for (const row of await this.core.db.project.findMany())
      this.all.set(row.projectId, { ...row, openedAt: row.openedAt.getTime() });
  }

  get(projectId: string): Project {
    const project = this.all.get(projectId);
    if (!project) throw new ToolError('NOT_FOUND', `There is no project ${projectId}. Open its folder first.`);
    return project;
  }

  /** The innermost project that holds a folder. */
  async holding(folder: string): Promise<Project | undefined> {
    const real = await realpath(folder).catch(() => resolve(folder));
    const holders = this.all.values().filter(({ path }) => pathWithin(path, real) !== undefined);
    return holders.sort((a, b) => b.path.length - a.path.length)[0];
  }

  async open(folder: string): Promise<Project> {
    const path = await realpath(absolutePath(folder)).catch(() => undefined);
    if (!path) throw new ToolError('NOT_FOUND', `There is no folder at ${folder}.`);
    if (!(await stat(path)).isDirectory())
      throw new ToolError('VALIDATION_ERROR', `${folder} is a file. Open its folder.`);
    const { openedAt, ...row } = await this.core.db.project.upsert({
      where: { path },
      create: { projectId: newId('project'), path, name: basename(path) || path, openedAt: new Date() },
      update: { openedAt: new Date() },
    });
    this.all.set(row.projectId, { ...row, openedAt: openedAt.getTime() });
    return this.get(row.projectId);
  }

  /** Adds a step that `forget` waits for, while the project can still be looked up. */
  beforeForgetting(step: (projectId: string) => unknown): void {
    this.forgetSteps.push(step);
  }

  /** Ends what runs in a project and drops it from the list. Its folder is not touched. */
  async forget(projectId: string): Promise<void> {
    this.get(projectId);
    // A later feature builds on the earlier ones, and may still use them as it winds up.
    for (const step of this.forgetSteps.toReversed()) await step(projectId);
    await this.core.db.project.deleteMany({ where: { projectId } });
    this.all.delete(projectId);
  }

  /** A folder of the project for a process to work in. */
  async resolveFolder(projectId: string, path = ''): Promise<ResolvedPath> {
    const resolved = await this.resolve(projectId, path);
    if ((await stat(resolved.absolute).catch(() => undefined))?.isDirectory()) return resolved;
    throw new ToolError('NOT_FOUND', `There is no folder at ${resolved.absolute}.`);
  }

  /** The project's file that a program in `folder` means by a path, if there is one. Vite prints `/src/…`, git `a/src/…`. */
  async locate(projectId: string, folder: string, printed: string): Promise<string | null> {
    const { path: root } = this.get(projectId);
    const fromRoot = printed.replace(/^[ab]?\//, '');
    for (const guess of [resolve(root, folder, printed), resolve(root, folder, fromRoot), fromRoot]) {
      const found = await this.resolve(projectId, guess).catch(() => undefined);
      if (found && (await stat(found.absolute).catch(() => undefined))?.isFile()) return found.path;
    }
    return null;
  }

  /**
   * The one way from a caller's path to the disk. Berth's own data stays out of reach of a project that contains it.
   * It refuses while the project's folder is gone, since a write would make that again.
   */
  async resolve(
    projectId: string,
    path: string,
    options?: { followLast?: boolean; mayBeGone?: boolean },
  ): Promise<ResolvedPath> {
    const root = this.get(projectId).path;
    if (!options?.mayBeGone && !existsSync(root)) throw new ToolError('NOT_FOUND', folderIsGone(root));
    const resolved = await resolvePath(root, path, options);
    if (this.isOwnData(root, resolved.absolute)) {
      throw new ToolError('PERMISSION_DENIED', `${path} is in Berth's data folder, which holds its tokens and rules.`);
    }
    return resolved;
  }

  /** Whether a path in the project at `root` is Berth's own data. A project that lies inside the data folder is not. */
  isOwnData(root: string, absolute: string): boolean {
    const { home } = this.core.paths;
    return pathWithin(root, home) !== undefined && pathWithin(home, absolute) !== undefined;
  }
}
