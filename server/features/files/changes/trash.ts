import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Core, mapInParallel, newId } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Projects, ResolvedPath } from '../../project/index.ts';
import { exists, moveWhole } from '../disk.ts';

export const TRASH_DAYS = 30;

export interface TrashItem {
  trashId: string;
  path: string;
  kind: 'file' | 'folder';
  deletedAt: number;
  deletedBy: string;
}

async function noteIn(folder: string, trashId: string): Promise<TrashItem> {
  const note = join(folder, trashId, 'item.json');
  const text = /^[\w-]+$/.test(trashId) && (await readFile(note, 'utf8').catch(() => undefined));
  if (!text) throw new ToolError('NOT_FOUND', `The trash holds no ${trashId}. workspace_trash_list shows what it has.`);
  return JSON.parse(text);
}

/** Deleted files, each in `trash/<projectId>/<trashId>/` with a note of where it came from. */
export class Trash {
  private lastPruned = 0;

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
  ) {}

  async put(projectId: string, from: ResolvedPath, facts: Pick<TrashItem, 'kind' | 'deletedBy'>): Promise<TrashItem> {
    const item = { trashId: newId('trash'), path: from.path, deletedAt: Date.now(), ...facts };
    const folder = join(this.folderOf(projectId), item.trashId);
    await mkdir(folder);
    try {
      await writeFile(join(folder, 'item.json'), JSON.stringify(item));
      await moveWhole(from.absolute, this.contentOf(projectId, item));
    } catch (error) {
      // A move between disks that failed while it removed the original has made the only whole copy.
      if (!(await exists(this.contentOf(projectId, item)))) await rm(folder, { recursive: true });
      throw error;
    }
    this.prune().catch((error: unknown) => this.core.log.warn({ err: error }, 'the trash could not be pruned'));
    return item;
  }

  /** The newest first. */
  async list(projectId: string): Promise<TrashItem[]> {
    const folder = this.folderOf(projectId);
    const items = await mapInParallel(await readdir(folder), (trashId) => noteIn(folder, trashId).catch(() => []));
    return items.flat().sort((a, b) => b.deletedAt - a.deletedAt);
  }

  get(projectId: string, trashId: string): Promise<TrashItem> {
    return noteIn(this.folderOf(projectId), trashId);
  }

  contentOf(projectId: string, { trashId }: TrashItem): string {
    return join(this.folderOf(projectId), trashId, 'content');
  }

  async drop(projectId: string, { trashId }: TrashItem): Promise<void> {
    await rm(join(this.folderOf(projectId), trashId), { recursive: true, force: true });
  }

  private folderOf(projectId: string): string {
    return this.core.paths.folder('trash', this.projects.get(projectId).projectId);
  }

  private async prune(): Promise<void> {
    const day = 24 * 60 * 60 * 1000;
    if (Date.now() - this.lastPruned < day) return;
    this.lastPruned = Date.now();
    for (const { projectId } of this.projects.all.values()) {
      const expired = (await this.list(projectId)).filter(({ deletedAt }) => Date.now() - deletedAt > TRASH_DAYS * day);
      for (const item of expired) await this.drop(projectId, item);
    }
  }
}
