import type { Core } from '../../core/index.ts';
import type { Projects } from '../project/index.ts';
import { Watcher } from './watcher.ts';

export { ALWAYS_IGNORED, type IgnoreRules } from './ignore-rules.ts';
export type { Watcher };

export async function createWatcher(core: Core, { projects }: { projects: Projects }) {
  const watcher = new Watcher(projects, core.log);
  core.onShutdown(() => watcher.close());
  return { service: watcher, tools: {}, topics: { watchStates: watcher.states } };
}
