import type { Core } from '../../core/index.ts';
import type { Spaces } from '../spaces/index.ts';
import { type AgentServices, Agents } from './agents.ts';
import { acpTools } from './tools/acp.ts';
import { commitMessageTools } from './tools/commit-message.ts';
import { conversationTools } from './tools/conversation.ts';
import { reviewTools } from './tools/review.ts';
import { transcriptTools } from './tools/transcript.ts';
import { addWorkbenchContext, type WorkbenchServices } from './workbench-context.ts';

export type { Ability, AbilityCall } from './builtin/own-tools.ts';
export { clip, MAX_MESSAGE_CHARACTERS } from './limits.ts';
export type { NewConversation } from './store/create.ts';
export { Acp } from './tools/conversation.ts';
export type { ContextSource } from './turns/context.ts';
export type { TurnOutcome } from './turns/course.ts';
export type { FinishedTurn } from './turns/runner.ts';
export type { Agents };

export function createAgent(core: Core, services: AgentServices & WorkbenchServices & { spaces: Spaces }) {
  const agents = new Agents(core, services);
  const { conversations, transcripts, runner } = agents;
  addWorkbenchContext(core, agents, services);
  agents.deleted.on(({ agentId }) => {
    services.spaces.closePanes('agent', agentId).catch((err: unknown) => core.log.warn({ err }, 'a pane stayed open'));
  });
  services.projects.beforeForgetting(async (projectId) => {
    for (const { agentId } of await conversations.where({ projectId, isBusy: true })) await agents.stop(agentId);
  });
  core.children.agentOf = (agentId) => conversations.findCaller(agentId);
  core.ready.on(() =>
    runner.resumeAll().catch((err: unknown) => core.log.error({ err }, 'turns could not be resumed')),
  );
  void runner.followRequests();
  core.onShutdown(() => runner.close());
  return {
    service: agents,
    tools: {
      ...conversationTools(agents, services),
      ...transcriptTools(core, agents),
      ...reviewTools(agents),
      ...acpTools(core, agents),
      ...commitMessageTools(services),
    },
    topics: { conversations: conversations.all, transcripts: transcripts.events },
  };
}
