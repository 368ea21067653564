import type { Core } from '../../core/index.ts';
import { clientIdOf } from '../../protocol/caller.ts';
import type { Agents } from '../agent/index.ts';

/** Moves what the user grants a worker to its root conversation, whose grants it shares. It thus never holds more. */
export async function liftGrants({ permissions, log }: Core, agents: Agents, signal: AbortSignal): Promise<void> {
  const { grants } = permissions;
  for await (const [, update] of grants.all.follow(undefined, undefined, signal)) {
    for (const [grantId, grant] of update.type === 'changes' ? update.set : []) {
      const { callerId, projectId, lasts } = grant;
      const root =
        callerId && callerId !== clientIdOf(callerId) && agents.conversations.findCaller(clientIdOf(callerId));
      if (!root) continue;
      await permissions
        .grant({ projectId, lasts, callerId: root.id, callerName: root.name }, [grant])
        .then(() => grants.revokeWhere((each) => each.grantId === grantId))
        .catch((err: unknown) => log.error({ err }, "a worker's grant could not be moved"));
    }
  }
}
