import type { Core } from '../../core/index.ts';
import { CLI_CALLER } from '../../protocol/caller.ts';
import { messageOf, ToolError } from '../../protocol/result.ts';
import type { FinishedTurn } from '../agent/index.ts';
import type { Apps } from './apps.ts';
import { copyDependencies } from './dependencies.ts';
import type { Services } from './services.ts';
import type { AttemptRecord, Store } from './store.ts';

type Work = (signal: AbortSignal) => Promise<void>;

/** Takes each attempt from a bare worktree, through its agent's turn, to its tests. */
export class Progress {
  private readonly jobs = new Map<string, { controller: AbortController; done: Promise<void> }>();
  private isClosed = false;

  constructor(
    private readonly core: Core,
    private readonly store: Store,
    private readonly apps: Apps,
    private readonly services: Services,
  ) {
    services.agents.turnFinished.on((turn) => {
      const record = store.records.get(turn.agentId);
      if (record) void this.inPlaceOfOtherWork(record, (signal) => this.afterTurn(record, turn, signal));
    });
  }

  begin(record: AttemptRecord): Promise<void> {
    return this.inPlaceOfOtherWork(record, async (signal) => {
      await copyDependencies(this.core, this.services.git, record, signal);
      const install = await this.isUnattended(record);
      const starting = this.apps.configure(record).then(() => this.apps.start(record, install));
      // The task may well be to make the app start.
      const problem = await starting.then(() => null, messageOf);
      signal.throwIfAborted();
      await this.store.save(record, { phase: 'working', problem });
      await this.services.agents.send(record.agentId, record.unsent ?? '', { caller: CLI_CALLER, signal });
      await this.store.save(record, { unsent: undefined });
    });
  }

  /** Takes up what a restart cut off. A turn that was under way resumes by itself. */
  async resume(record: AttemptRecord): Promise<void> {
    if (record.phase === 'idle') return;
    const { agents } = this.services;
    const { turn, queue } = await agents.conversations.get(record.agentId);
    if (turn || queue.length > 0) return;
    if ((await agents.entries(record.agentId)).length === 0) return this.begin(record);
    return this.inPlaceOfOtherWork(record, (signal) => this.conclude(record, signal));
  }

  /** Runs the tests, and then the app again. */
  async check(record: AttemptRecord, signal: AbortSignal): Promise<void> {
    await this.requireRest(record);
    await this.inPlaceOfOtherWork(record, (stopped) => this.runChecks(record, AbortSignal.any([signal, stopped])));
  }

  async requireRest({ agentId, phase }: AttemptRecord): Promise<void> {
    const { conversations } = this.services.agents;
    // One that waits for an answer is at rest, though its turn is open.
    const isBusy = phase === 'preparing' || conversations.viewOf(await conversations.get(agentId)).isRunning;
    if (isBusy) throw new ToolError('CONFLICT', 'This attempt is still at work. Wait for it, or stop it first.');
  }

  async stop(record: AttemptRecord): Promise<void> {
    await this.endWork(record.agentId);
    await this.services.agents.stop(record.agentId);
    await this.store.save(record, { phase: 'idle' });
  }

  /** Leaves each attempt's phase as it is, for the next start. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.jobs.keys()].map((agentId) => this.endWork(agentId)));
  }

  private async afterTurn(record: AttemptRecord, turn: FinishedTurn, signal: AbortSignal): Promise<void> {
    const entries = await this.services.agents.entries(record.agentId, turn.turnSeq);
    const durationMs = record.durationMs + (entries.find((entry) => entry.kind === 'turn')?.durationMs ?? 0);
    await this.store.save(record, { durationMs, tests: null, problem: turn.failure?.message ?? null });
    if (turn.stopReason === 'end_turn') await this.conclude(record, signal);
    else await this.store.save(record, { phase: 'idle' });
  }

  private async conclude(record: AttemptRecord, signal: AbortSignal): Promise<void> {
    if (await this.isUnattended(record)) await this.runChecks(record, signal);
    else await this.store.save(record, { phase: 'idle' });
  }

  private async runChecks(record: AttemptRecord, signal: AbortSignal): Promise<void> {
    await this.store.save(record, { phase: 'testing', tests: null });
    await this.store.save(record, { tests: await this.apps.test(record, signal) });
    await this.apps.start(record, true);
    await this.store.save(record, { phase: 'idle' });
  }

  /** An agent can rewrite the project's scripts, so they run unasked only for one that may run commands unasked. */
  private async isUnattended({ agentId }: AttemptRecord): Promise<boolean> {
    return (await this.services.agents.conversations.get(agentId)).mode === 'auto';
  }

  endWork(agentId: string): Promise<void> | undefined {
    const job = this.jobs.get(agentId);
    job?.controller.abort(new ToolError('CANCELLED', 'It was stopped.'));
    return job?.done;
  }

  /** Never rejects: a failure is shown on the attempt. */
  private inPlaceOfOtherWork(record: AttemptRecord, work: Work): Promise<void> {
    const { agentId } = record;
    const controller = new AbortController();
    const done = Promise.resolve(this.endWork(agentId))
      .then(() => (this.isClosed ? undefined : work(controller.signal)))
      .catch(async (error: unknown) => {
        if (this.isClosed) return;
        const isStopped = controller.signal.aborted || (error instanceof ToolError && error.code === 'CANCELLED');
        await this.store.save(record, { phase: 'idle', ...(!isStopped && { problem: messageOf(error) }) });
      })
      .catch((err: unknown) => this.core.log.error({ err }, 'an attempt could not be saved'))
      .finally(() => this.jobs.get(agentId)?.controller === controller && this.jobs.delete(agentId));
    this.jobs.set(agentId, { controller, done });
    return done;
  }
}
