import type { Core } from '../../core/index.ts';
import type { Projects } from '../project/index.ts';
import { Processes } from './processes.ts';
import { shellTools } from './shell-tools.ts';
import { processTools } from './tools.ts';

export { Command, fullCommand, Variables } from './commands.ts';
export { Job } from './job.ts';
export { OutputLog } from './output-log.ts';
export type { PortWatch } from './ports.ts';
export { folderOf } from './sockets.ts';
export { linesMatching, Pattern, WaitSeconds, waitFor } from './waiting.ts';
export type { Processes };

export async function createProcess(core: Core, { projects }: { projects: Projects }) {
  const processes = new Processes(core);
  await processes.load();
  core.permissions.delegateLeft.on((delegateId) => core.children.withdrawToken(delegateId));
  projects.beforeForgetting((projectId) =>
    Promise.all(processes.list(projectId).map(({ processId }) => processes.remove(processId))),
  );
  core.onShutdown(() => processes.stopAll());
  return {
    service: processes,
    tools: { ...processTools(core, processes, projects), ...shellTools(processes, projects) },
    topics: { processes: processes.all, ports: processes.ports.all },
  };
}
