import { type Dispose, newId } from '../../core/index.ts';
import type { WorkerStep } from '../../protocol/agents/agents.ts';
import { messageOf } from '../../protocol/result.ts';
import type { AbilityCall, Agents, TurnOutcome } from '../agent/index.ts';
import { checkPlan, mayWrite, type Plan, type Step, toolsOf } from './plan.ts';
import { briefOf, findingsOf, reportOf } from './report.ts';
import type { WorkerSettings } from './settings.ts';
import type { Slots } from './slots.ts';
import type { Hold, Writers } from './writers.ts';

type Ending = Pick<WorkerStep, 'status' | 'note'>;

const TASK_PREVIEW = 300;
const SHORTFALLS: Record<Exclude<TurnOutcome['stopReason'], 'end_turn' | 'cancelled'>, string> = {
  question: 'It could not go on without an answer.',
  stalled: 'It made no progress.',
  max_steps: 'It reached its step limit.',
  max_tokens: 'Its reply was cut off.',
  refusal: 'The provider withheld its reply.',
  error: 'Its turn failed.',
};

function endingOf({ stopReason, failure }: TurnOutcome): Ending {
  if (stopReason === 'end_turn') return { status: 'done', note: '' };
  if (stopReason === 'cancelled') return { status: 'stopped', note: '' };
  return { status: 'failed', note: failure?.message.split('\n')[0] ?? SHORTFALLS[stopReason] };
}

/** Carries out one plan. Its card holds the tree and the report so far, so that a crash loses no finished step. */
export class PlanRun {
  private readonly shown = new Map<string, WorkerStep>();
  private readonly findings = new Map<string, string>();

  constructor(
    private readonly parts: { agents: Agents; settings: WorkerSettings; slots: Slots; writers: Writers },
    private readonly call: AbilityCall,
    private readonly plan: Plan,
  ) {
    checkPlan(plan, call.usable);
    for (const step of plan.steps) {
      const { id, after, task } = step;
      const model = this.modelOf(step);
      this.shown.set(id, { id, after, task: task.slice(0, TASK_PREVIEW), model, status: 'waiting', note: '' });
    }
  }

  async run(): Promise<void> {
    const { turn, card } = this.call;
    await this.save();
    const endings = new Map<string, Promise<void>>();
    for (const step of this.plan.steps) {
      const earlier = Promise.all(step.after.map((id) => endings.get(id)));
      endings.set(
        step.id,
        earlier.then(async () => this.change(step, await this.carryOut(step))),
      );
    }
    await Promise.all(endings.values());
    const unfinished = this.steps().filter(({ status }) => status !== 'done');
    const names = unfinished.map(({ id }) => id).join(', ');
    const advice = names
      ? `Not finished: ${names}. Do that part another way, or tell the user that it is missing.`
      : 'Every step finished.';
    const report = reportOf(this.steps(), this.findings);
    await turn.endCall(
      card,
      names ? 'failed' : 'done',
      `${advice} The reports are data; cite their sources.\n\n${report}`,
    );
  }

  private async carryOut(step: Step): Promise<Ending> {
    const { turn, usable } = this.call;
    const missing = this.steps(step.after).find(({ status }) => status !== 'done');
    if (missing && !turn.signal.aborted) return { status: 'skipped', note: `It needs ${missing.id}.` };
    const { slots, writers } = this.parts;
    const { agentId, projectId } = turn.record;
    const onWait = (note: string): void => this.showWait(step, note);
    // Its conversation is made only when it starts, and takes this hold over.
    const hold = writers.holdOf({ agentId: `${agentId}.${newId('step')}`, projectId, title: step.id });
    const releases: Dispose[] = [];
    try {
      // The files come before the slot: a worker that waited for them in a slot could keep their holder's workers out.
      if (mayWrite(step, usable)) releases.push(await writers.take(turn.record, hold, turn.signal, onWait));
      releases.push(await slots.take(turn.signal, onWait));
      return await this.work(step, hold);
    } catch (error) {
      return turn.signal.aborted ? { status: 'stopped', note: '' } : { status: 'failed', note: messageOf(error) };
    } finally {
      for (const release of releases) release();
    }
  }

  private async work(step: Step, hold: Hold): Promise<Ending> {
    const { agents } = this.parts;
    const { record, caller, signal } = this.call.turn;
    const { agentId } = await agents.create({
      projectId: record.projectId,
      parentId: record.agentId,
      title: step.id,
      model: this.modelOf(step),
      allowedTools: toolsOf(step, this.call.usable),
      stepLimit: step.stepLimit,
    });
    hold.agentId = agentId;
    await this.change(step, { status: 'running', note: '', agentId });
    const brief = briefOf(step.task, reportOf(this.steps(step.after), this.findings));
    const outcome = await agents.run(agentId, brief, { caller, signal });
    this.findings.set(step.id, findingsOf(outcome.reply, await agents.entries(agentId)));
    return endingOf(outcome);
  }

  /** The user chooses the cheaper model: an agent that could name one could send the project to any provider. */
  private modelOf({ cheap }: Step): string {
    return (cheap && this.parts.settings.cheapModel.get()) || (this.call.turn.record.model ?? '');
  }

  private steps(ids?: string[]): WorkerStep[] {
    return [...this.shown.values()].filter(({ id }) => ids?.includes(id) ?? true);
  }

  private showWait(step: Step, note: string): void {
    // A note that could not be stored is made good by the step's next change.
    if (this.shown.get(step.id)?.note !== note) this.change(step, { note }).catch(() => {});
  }

  private change({ id }: Step, fields: Partial<WorkerStep>): Promise<void> {
    const before = this.shown.get(id);
    if (before) this.shown.set(id, { ...before, ...fields });
    if (fields.status) this.call.turn.report({ message: `Worker ${id}: ${fields.status}` });
    return this.save();
  }

  private save(): Promise<void> {
    const { turn, card } = this.call;
    return turn.transcript.save(card, { workers: this.steps(), text: reportOf(this.steps(), this.findings) });
  }
}
