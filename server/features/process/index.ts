import type { Core } from '../../core/index.ts';
import { Processes } from './processes.ts';

export type { PortWatch } from './ports.ts';
export { folderOf } from './sockets.ts';
export type { Processes };

export async function createProcess(core: Core, _services: object) {
  const processes = new Processes(core);
  await processes.load();
  core.permissions.delegateLeft.on((delegateId) => core.children.withdrawToken(delegateId));
  core.onShutdown(() => processes.stopAll());
  return { service: processes, tools: {}, topics: { processes: processes.all, ports: processes.ports.all } };
}
