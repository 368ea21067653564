import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import { LRUCache } from 'lru-cache';
import { Collection, type Core, newId, type Prisma } from '../../core/index.ts';
import type { FileChange, Patch, Sides } from '../../protocol/files/versions.ts';
import type { Checkpoint, Skipped } from '../../protocol/git/checkpoints.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Editor } from '../editor/index.ts';
import type { Projects } from '../project/index.ts';
import { listChanges, readPatch, sidesOf } from './program/diffs.ts';
import { readingAhead, readObject } from './program/objects.ts';
import { Retention } from './retention.ts';
import { applyPlan, type Plan, planRestore } from './store/restore.ts';
import { checkRoom } from './store/room.ts';
import { type Snapshot, Store } from './store/store.ts';

type Row = Prisma.CheckpointModel;

export interface Difference extends FileChange {
  /** Null where the file does not exist on that side. */
  readBefore(): Promise<Buffer | null>;
  readAfter(): Promise<Buffer | null>;
}

export interface RestoreOptions {
  /** Files or folders. The default is everything. */
  paths?: string[] | undefined;
  signal?: AbortSignal | undefined;
  /** Sees the paths that are about to change, and may throw to stop that. */
  check?: (paths: string[]) => void;
}

export interface RestoreOutcome {
  changes: FileChange[];
  leftAlone: Skipped[];
}

/** An idle project's store forgets its list of files, which costs its next checkpoint one more look. */
const CACHED_STORES = 4;

function checkpointOf({ tree: _tree, excludes: _excludes, ...row }: Row): Checkpoint {
  return { ...row, createdAt: row.createdAt.getTime(), skipped: JSON.parse(row.skipped) };
}

function snapshotOf({ tree, excludes, skipped }: Row): Snapshot {
  return { tree, excludes, skipped: JSON.parse(skipped) };
}

function outcomeOf({ steps, leftAlone }: Plan): RestoreOutcome {
  return { changes: steps.map(({ path, change }) => ({ path, change })), leftAlone };
}

/** Snapshots of whole projects, kept apart from the user's own repository. */
export class Checkpoints {
  /** A project's checkpoints are loaded when someone first follows them. */
  readonly all = new Collection<Checkpoint>({
    scopeOf: ({ projectId }) => projectId,
    onSubscribe: async (projectId) => {
      for (const each of projectId ? await this.list(projectId) : []) this.all.set(each.checkpointId, each);
      return () => {};
    },
  });
  private readonly retention: Retention;
  private readonly stores = new LRUCache<string, Store>({ max: CACHED_STORES });
  private readonly turns = new Map<string, Mutex>();

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
    private readonly editor: Editor,
  ) {
    this.retention = new Retention(core);
  }

  create(
    projectId: string,
    { label, signal, isAutomatic = true }: { label: string; signal?: AbortSignal | undefined; isAutomatic?: boolean },
  ): Promise<Checkpoint> {
    return this.inTurn(projectId, async (store) =>
      this.record(projectId, await store.snapshot(this.retention.maxFileBytes, signal), label, isAutomatic),
    );
  }

  /** Newest first. */
  async list(projectId: string): Promise<Checkpoint[]> {
    this.projects.get(projectId);
    const rows = await this.core.db.checkpoint.findMany({ where: { projectId }, orderBy: { createdAt: 'desc' } });
    return rows.map(checkpointOf);
  }

  async get(checkpointId: string): Promise<Checkpoint> {
    return checkpointOf(await this.row(checkpointId));
  }

  /** The files that differ between two checkpoints, or between one and the project as it is now. */
  async differences(fromId: string, toId?: string, signal?: AbortSignal): Promise<Difference[]> {
    const { store, from, to } = await this.pair(fromId, toId, signal);
    // A file that one side skipped was neither added nor deleted.
    const skipped = new Set([...from.skipped, ...to.skipped].map(({ path }) => path));
    const all = await listChanges(store.git, ['--no-renames', from.tree, to.tree]);
    const changes = all.filter(({ path }) => !skipped.has(path));
    const names: string[] = [];
    const read = readingAhead(store.git, names);
    const readerOf = (name: string | false): Difference['readBefore'] => {
      if (!name) return async () => null;
      const index = names.push(name) - 1;
      return () => read(index);
    };
    return changes.map((each) => ({
      ...each,
      readBefore: readerOf(each.change !== 'added' && `${from.tree}:${each.path}`),
      readAfter: readerOf(each.change !== 'deleted' && `${to.tree}:${each.path}`),
    }));
  }

  async patch(
    { fromId, toId, paths }: { fromId: string; toId?: string | undefined; paths?: string[] | undefined },
    mayRead: (path: string) => boolean,
    signal?: AbortSignal,
  ): Promise<Patch> {
    const { store, from, to } = await this.pair(fromId, toId, signal);
    return readPatch(store.git.with({ signal }), [from.tree, to.tree], paths, mayRead);
  }

  async sides(fromId: string, toId: string | undefined, path: string, signal?: AbortSignal): Promise<Sides> {
    const { store, from, to } = await this.pair(fromId, toId, signal);
    const [before, after] = await Promise.all([
      readObject(store.git, `${from.tree}:${path}`),
      readObject(store.git, `${to.tree}:${path}`),
    ]);
    return sidesOf(this.editor, before, after);
  }

  async preview(checkpointId: string, options: RestoreOptions = {}): Promise<RestoreOutcome> {
    return this.planned(checkpointId, options, async ({ plan }) => outcomeOf(plan));
  }

  /** A diff from the files as they are now to the checkpoint's. */
  async previewPatch(checkpointId: string, paths: string[] | undefined): Promise<string> {
    const { store, from, to } = await this.pair(checkpointId, undefined, undefined);
    return (await readPatch(store.git, [to.tree, from.tree], paths, () => true)).patch;
  }

  async restore(
    checkpointId: string,
    options: RestoreOptions = {},
  ): Promise<RestoreOutcome & { undoCheckpointId: string }> {
    return this.planned(checkpointId, options, async ({ store, row, now, plan }) => {
      options.check?.(plan.steps.map(({ path }) => path));
      options.signal?.throwIfAborted();
      await checkRoom(store, plan);
      const label = `Before restoring “${row.label.replace(/^Before restoring “(.*)”$/s, '$1')}”`;
      const undo = await this.record(row.projectId, now, label, true);
      await applyPlan(store, plan).catch((cause: Error) => {
        const remedy = `Nothing is lost: mend the cause below, then restore it again to finish, or go back by restoring the checkpoint named ${label} (${undo.checkpointId}).`;
        throw new ToolError(
          'TOOL_FAILED',
          `The restore stopped part of the way, and files may be missing or cut short. ${remedy}\n${cause.message}`,
          {
            cause,
          },
        );
      });
      return { undoCheckpointId: undo.checkpointId, ...outcomeOf(plan) };
    });
  }

  async delete(checkpointIds: string[]): Promise<void> {
    await this.core.db.checkpoint.deleteMany({ where: { checkpointId: { in: checkpointIds } } });
    for (const checkpointId of checkpointIds) this.all.delete(checkpointId);
  }

  /** Deletes a project's checkpoints and their store. */
  async clear(projectId: string): Promise<void> {
    await this.inTurn(projectId, async ({ folder }) => {
      await this.core.db.checkpoint.deleteMany({ where: { projectId } });
      this.all.replace(new Map(), projectId);
      this.stores.delete(projectId);
      await rm(folder, { recursive: true, force: true });
    });
  }

  private async planned<Value>(
    checkpointId: string,
    { paths, signal }: RestoreOptions,
    work: (state: { store: Store; row: Row; now: Snapshot; plan: Plan }) => Promise<Value>,
  ): Promise<Value> {
    return this.inTurn((await this.row(checkpointId)).projectId, async (store) => {
      // It may have been pruned during the wait for this turn.
      const row = await this.row(checkpointId);
      const now = await store.snapshot(this.retention.maxFileBytes, signal);
      return work({ store, row, now, plan: await planRestore(store, now, snapshotOf(row), paths) });
    });
  }

  private async pair(
    fromId: string,
    toId: string | undefined,
    signal: AbortSignal | undefined,
  ): Promise<{ store: Store; from: Snapshot; to: Snapshot }> {
    const from = await this.row(fromId);
    const to = toId === undefined ? undefined : await this.row(toId);
    if (to && to.projectId !== from.projectId)
      throw new ToolError(
        'PERMISSION_DENIED',
        'Those checkpoints are of different projects. Compare two of one project.',
      );
    return this.inTurn(from.projectId, async (store) => ({
      store,
      from: snapshotOf(from),
      to: to ? snapshotOf(to) : await store.snapshot(this.retention.maxFileBytes, signal),
    }));
  }

  private async record(
    projectId: string,
    snapshot: Snapshot,
    label: string,
    isAutomatic: boolean,
  ): Promise<Checkpoint> {
    const skipped = JSON.stringify(snapshot.skipped);
    const data = { ...snapshot, checkpointId: newId('checkpoint'), projectId, label, isAutomatic, skipped };
    const checkpoint = checkpointOf(await this.core.db.checkpoint.create({ data: { ...data, createdAt: new Date() } }));
    this.all.set(checkpoint.checkpointId, checkpoint);
    this.inTurn(projectId, (store) => this.retention.prune(projectId, store, (ids) => this.delete(ids))).catch((err) =>
      this.core.log.warn({ err }, 'pruning checkpoints failed'),
    );
    return checkpoint;
  }

  private async row(checkpointId: string): Promise<Row> {
    const row = await this.core.db.checkpoint.findUnique({ where: { checkpointId } });
    if (row) return row;
    throw new ToolError('NOT_FOUND', `There is no checkpoint ${checkpointId}. It may have been pruned or deleted.`);
  }

  private async inTurn<Value>(projectId: string, work: (store: Store) => Promise<Value>): Promise<Value> {
    const { path } = this.projects.get(projectId);
    const mutex = this.turns.get(projectId) ?? new Mutex();
    this.turns.set(projectId, mutex);
    return mutex.runExclusive(() => {
      const store =
        this.stores.get(projectId) ??
        new Store(this.core, path, join(this.core.paths.folder('checkpoints'), projectId));
      this.stores.set(projectId, store);
      return work(store);
    });
  }
}
