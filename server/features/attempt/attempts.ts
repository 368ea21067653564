import { newId } from '../../core/index.ts';
import { MAX_ATTEMPTS_AT_A_TASK } from '../../protocol/agents/attempt-limits.ts';
import type { Mode } from '../../protocol/caller.ts';
import { ToolError } from '../../protocol/result.ts';
import type { NewConversation } from '../agent/index.ts';
import type { Actor } from '../git/index.ts';
import { waitFor } from '../process/index.ts';
import { DEPENDENCIES } from './dependencies.ts';
import type { Progress } from './progress.ts';
import type { Services } from './services.ts';
import type { AttemptRecord, Store } from './store.ts';

export interface Task {
  projectId: string;
  text: string;
  engines: Pick<NewConversation, 'model' | 'acp'>[];
  mode?: Mode | undefined;
}

/** An attempt is removed, unless it has `losses`. */
export interface Removal {
  agentId: string;
  keptBranch: string | null;
  losses: string[];
}

const MAX_KEPT = 40;
const TASK_PREVIEW = 500;
const WAIT_SECONDS = 3600;

function titleOf({ task }: Pick<AttemptRecord, 'task'>): string {
  return [...task.replace(/\s+/g, ' ')].slice(0, 60).join('');
}

/** Starts attempts at a task, merges one, and removes them. */
export class Attempts {
  constructor(
    private readonly store: Store,
    private readonly progress: Progress,
    private readonly services: Services,
  ) {}

  /** Resolves once each has its worktree and conversation. If one cannot be made, none is left. */
  async start(task: Task, actor: Actor): Promise<AttemptRecord[]> {
    const { git, models, spaces } = this.services;
    const { projectId, engines } = task;
    if (engines.length === 0 || engines.length > MAX_ATTEMPTS_AT_A_TASK)
      throw new ToolError('VALIDATION_ERROR', `Name 1 to ${MAX_ATTEMPTS_AT_A_TASK} models or ACP agents.`);
    if (this.store.records.size + engines.length > MAX_KEPT)
      throw new ToolError('LIMIT_EXCEEDED', `At most ${MAX_KEPT} attempts are kept. Clean some up first.`);
    for (const { model } of engines) if (model) models.providers.resolve(model);
    const base = await git.snapshots.take(projectId, 'Uncommitted work, as the attempts found it', actor);
    const groupId = newId('attempts');
    const undoing: (() => Promise<unknown>)[] = [];
    const records: AttemptRecord[] = [];
    try {
      for (const engine of engines) {
        const number = records.length + 1;
        actor.progress({ message: `Making worktree ${number} of ${engines.length}` });
        records.push(await this.make(task, engine, { groupId, number, base }, actor, undoing));
      }
    } catch (error) {
      for (const undo of undoing.reverse()) await undo().catch(() => {});
      throw error;
    }
    for (const record of records) void this.progress.begin(record);
    const title = titleOf({ task: task.text.trim().slice(0, TASK_PREVIEW) });
    await spaces.showPane({ projectId, kind: 'attempts', key: groupId, title });
    return records;
  }

  /** Waits until each has had its turn and its tests. Cancelling stops them. */
  async waitFor(records: AttemptRecord[], { signal, progress }: Actor): Promise<void> {
    const isOver = (): true | undefined => {
      const left = records.filter(({ agentId, phase }) => phase !== 'idle' && this.store.records.has(agentId)).length;
      if (left !== lastLeft)
        progress({ message: 'Attempts finished', done: records.length - left, total: records.length });
      lastLeft = left;
      return left === 0 || undefined;
    };
    let lastLeft = -1;
    try {
      while (!isOver()) await waitFor(isOver, [this.store.changed], WAIT_SECONDS, signal);
    } catch (error) {
      if (signal.reason?.code !== 'SHUTTING_DOWN') await Promise.all(records.map((each) => this.progress.stop(each)));
      throw error;
    }
  }

  async merge(record: AttemptRecord, actor: Actor): Promise<{ conflicts: string[]; undoCheckpointId: string }> {
    const { git, checkpoints } = this.services;
    const { projectId, worktreeProjectId, base, branch, number } = record;
    await this.progress.requireRest(record);
    const commit = await git.snapshots.take(worktreeProjectId, titleOf(record), actor);
    const label = `Before merging attempt ${number}`;
    const { checkpointId } = await checkpoints.create(projectId, { label, signal: actor.signal });
    const merging = { base, commit, label: branch, earlier: record.merges ?? [] };
    const conflicts = await git.snapshots.apply(projectId, merging, actor);
    await this.store.save(record, { isMerged: true, merges: [...merging.earlier, commit] });
    return { conflicts, undoCheckpointId: checkpointId };
  }

  /** Uncommitted work is first committed to its branch. What no commit can hold needs `force`. */
  async remove(record: AttemptRecord, force: boolean, actor: Actor): Promise<Removal> {
    const { git, processes, projects } = this.services;
    const { agentId, projectId, worktreeProjectId, path, base, branch } = record;
    await this.progress.stop(record);
    await processes.stopAll(worktreeProjectId);
    if (!(await git.worktrees.list(projectId)).some((each) => each.path === path)) {
      await projects.forget(worktreeProjectId);
      return { agentId, keptBranch: null, losses: [] };
    }
    // Where this fails, as in the middle of a merge, the files are among the losses below.
    const tip = await git.snapshots.keep(worktreeProjectId, titleOf(record), actor).catch(() => undefined);
    const { confirmation, uncommitted, ignored, commits, submodules } = await git.worktrees.losses(projectId, path);
    const ownIgnored = ignored.filter((each) => !`/${each}`.includes(`/${DEPENDENCIES}/`));
    const losses = [...uncommitted, ...ownIgnored, ...commits, ...submodules];
    if (losses.length > 0 && !force) return { agentId, keptBranch: null, losses };
    const { keptBranch } = await git.worktrees.remove(projectId, path, confirmation ?? undefined, actor);
    if (tip === base) await git.snapshots.dropBranch(projectId, branch, base, actor);
    return { agentId, keptBranch: tip === base ? null : keptBranch, losses: [] };
  }

  private async make(
    { projectId, text, mode }: Task,
    engine: Task['engines'][number],
    place: Pick<AttemptRecord, 'groupId' | 'number' | 'base'>,
    actor: Actor,
    undoing: (() => Promise<unknown>)[],
  ): Promise<AttemptRecord> {
    const { git, agents, spaces, browser } = this.services;
    const { groupId, number, base } = place;
    const branch = `attempt/${groupId.slice(-6)}-${number}`;
    const made = await git.worktrees.create(projectId, { branch, from: base }, actor);
    const { path, port, spaceId, projectId: worktreeProjectId } = made;
    const uncancelled = { ...actor, signal: new AbortController().signal };
    undoing.push(async () => {
      await git.worktrees.remove(projectId, path, undefined, uncancelled);
      await git.snapshots.dropBranch(projectId, branch, base, uncancelled);
    });
    const task = text.trim().slice(0, TASK_PREVIEW);
    const { agentId, model, acp } = await agents.create({ projectId: worktreeProjectId, mode, ...engine });
    const name = acp?.name ?? model ?? '';
    const record: AttemptRecord = {
      ...{ ...place, agentId, projectId, worktreeProjectId, path, branch, port, task, name, unsent: text },
      ...{ createdAt: Date.now(), phase: 'preparing', problem: null, durationMs: 0, used: {}, tests: null },
      ...{ processId: null, tabId: null, isMerged: false },
    };
    await this.store.add(record);
    await spaces.update(spaceId, { name: `Attempt ${number}: ${name}` });
    // Site rules belong to a profile. Its cookies stay out of reach.
    await browser.profiles.assign(spaceId, browser.profiles.ofSpace((await spaces.resolve({ projectId })).spaceId));
    await spaces.showPane({ spaceId, kind: 'agent', key: agentId, title: name });
    return record;
  }
}
