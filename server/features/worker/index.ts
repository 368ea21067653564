import type { Core } from '../../core/index.ts';
import type { Ability, Agents } from '../agent/index.ts';
import type { Projects } from '../project/index.ts';
import { liftGrants } from './grants.ts';
import { Plan } from './plan.ts';
import { PlanRun } from './plan-run.ts';
import { defineSettings } from './settings.ts';
import { Slots } from './slots.ts';
import { Writers } from './writers.ts';

export function createWorker(core: Core, { agents, projects }: { agents: Agents; projects: Projects }) {
  const settings = defineSettings(core);
  const writers = new Writers(core, { agents, projects });
  core.registry.writeGate = (attempt) => writers.gate(attempt);
  const parts = { agents, settings, writers, slots: new Slots(settings) };
  const runWorkers: Ability<typeof Plan> = {
    description:
      'Hand the parts of a large task to workers, and get their reports with sources. A worker knows only its task and the reports of the steps it comes after. Independent steps run together; those that change files take turns.',
    input: Plan,
    run: (plan, call) => new PlanRun(parts, call, plan).run(),
  };
  agents.abilities.set('run_workers', runWorkers);
  const closing = new AbortController();
  void liftGrants(core, agents, closing.signal);
  void writers.follow(closing.signal);
  core.onShutdown(() => closing.abort());
  return { tools: {}, topics: {} };
}
