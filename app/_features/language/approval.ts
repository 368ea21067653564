import { call } from '@/_client/index.ts';
import { confirm } from '@/_ui/index.ts';

/** Asks whether a server may run the project's code, and records a yes. */
export async function askToAllow(projectId: string, serverId: string): Promise<void> {
  const { servers } = await call('language_list', { projectId });
  const { name = serverId, command } = servers.find((server) => server.serverId === serverId) ?? {};
  const isAllowed = await confirm({
    title: `Let ${name} run in this project?`,
    description: `It can run the project's code, such as build scripts and macros, with your authority. Allow it only if you trust the project. The command is: ${command}`,
    confirmLabel: 'Allow',
  });
  if (isAllowed) await call('language_allow', { projectId, serverId });
}
