import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Collection, type Core, type Setting } from '../../core/index.ts';
import type { IndexStatus } from '../../protocol/agents/knowledge.ts';
import type { Models } from '../model/index.ts';
import { Embedder } from './embedder.ts';
import { OpenIndex } from './open-index.ts';
import { type IndexServices, ProjectIndex } from './project-index.ts';

/** Each project has an index of its files and documents, and one of its memory. */
type Shelf = 'files' | 'memory';

/** The indexes, each opened on first use. No index holds anything of another project. */
export class Knowledge {
  readonly statuses = new Collection<IndexStatus>();
  private readonly opened = new Map<string, OpenIndex>();
  private readonly fed = new WeakMap<OpenIndex, ProjectIndex>();
  private readonly erasing = new Map<string, Promise<unknown>>();

  constructor(
    private readonly core: Core,
    private readonly services: IndexServices & { models: Models },
    private readonly model: Setting<string>,
  ) {}

  async open(projectId: string, shelf: Shelf): Promise<OpenIndex> {
    await this.erasing.get(projectId);
    this.services.projects.get(projectId);
    const file = this.fileOf(projectId, shelf);
    const known = this.opened.get(file);
    if (known?.isClosed) return known.ended.then(() => this.open(projectId, shelf));
    known?.keepOpen();
    if (known) return known;
    this.core.paths.folder('knowledge', 'indexes', projectId);
    const index = new OpenIndex(this.core, file, new Embedder(this.services.models, this.model, projectId));
    this.opened.set(file, index);
    void index.ended.then(() => this.opened.delete(file));
    return index;
  }

  exists(projectId: string, shelf: Shelf): boolean {
    return existsSync(this.fileOf(projectId, shelf));
  }

  async files(projectId: string): Promise<ProjectIndex> {
    const open = await this.open(projectId, 'files');
    const publish = (status: IndexStatus): void => this.statuses.set(projectId, status);
    const index = this.fed.get(open) ?? new ProjectIndex(open, projectId, this.services, publish);
    this.fed.set(open, index);
    return index;
  }

  /** Deletes a project's indexes. */
  async erase(projectId: string): Promise<void> {
    const closed = (['files', 'memory'] as const).map((shelf) =>
      this.opened.get(this.fileOf(projectId, shelf))?.close(),
    );
    const erased = Promise.all(closed).then(() => rm(this.folderOf(projectId), { recursive: true, force: true }));
    this.erasing.set(projectId, erased);
    await erased.finally(() => this.erasing.delete(projectId));
    this.statuses.delete(projectId);
  }

  async close(): Promise<void> {
    await Promise.all([...this.opened.values()].map((index) => index.close()));
  }

  private folderOf(projectId: string): string {
    return join(this.core.paths.home, 'knowledge', 'indexes', projectId);
  }

  private fileOf(projectId: string, shelf: Shelf): string {
    return join(this.folderOf(projectId), `${shelf}.db`);
  }
}
