import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { Attachment, Conversation, StopReason } from '../../../protocol/agents/agents.ts';
import { MODES } from '../../../protocol/caller.ts';
import { ModelName } from '../../../protocol/models/models.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Id, Name, Nothing, ProjectId } from '../../../protocol/schemas.ts';
import { PRESET_IDS } from '../acp/presets.ts';
import type { AgentServices, Agents } from '../agents.ts';
import { MAX_ATTACHMENTS, MAX_MESSAGE_CHARACTERS } from '../limits.ts';
import { StepLimit } from '../settings.ts';
import { AgentId } from './shapes.ts';

const Mode = z.enum(MODES).describe('What it may do unasked');
const Word = z
  .string()
  .max(100_000)
  .regex(/^[^\0]*$/, 'It cannot hold a NUL character');
export const Acp = z.strictObject({
  preset: z.enum(PRESET_IDS).optional(),
  command: Word.min(1).optional(),
  args: z.array(Word).max(200).optional(),
  env: z.record(Word, Word).optional(),
});

export const conversationTools = (agents: Agents, { models, projects }: AgentServices) => ({
  agent_create: defineTool({
    description: 'Start a conversation, with the built-in agent on a model or with an ACP agent.',
    capabilities: ['owner'],
    input: z.object({
      projectId: ProjectId,
      model: ModelName.optional(),
      acp: Acp.optional().describe(
        `An ACP agent: {"preset"} (${PRESET_IDS.join(', ')}) or {"command","args"}, with any {"env"}`,
      ),
      mode: Mode.optional(),
      title: Name.optional().describe('The default is the start of the first message'),
      allowedTools: z.array(Name).max(500).optional().describe('The only tools that it may call'),
      stepLimit: StepLimit.optional().describe('Pause a turn after this many steps'),
      parentId: Id.optional().describe('A conversation whose authority bounds it'),
    }),
    output: z.object({ agentId: z.string() }),
    unlogged: ['acp'],
    run: async (input) => ({ agentId: (await agents.create(input)).agentId }),
  }),
  agent_send: defineTool({
    description: 'Send a message. While the agent works, it is queued. After a question, it is the answer.',
    capabilities: ['owner'],
    input: z.object({
      agentId: AgentId,
      text: z.string().max(MAX_MESSAGE_CHARACTERS).describe('The message'),
      wait: z.boolean().default(false).describe('Wait for the turn to end or ask a question, and return the reply'),
      attachments: z
        .array(Attachment)
        .max(MAX_ATTACHMENTS)
        .optional()
        .describe('As in [{"kind":"file","path":"a.ts"}]'),
    }),
    output: z.object({
      messageId: z.string().optional(),
      reply: z.string().optional(),
      stopReason: StopReason.optional(),
    }),
    unlogged: ['text', 'attachments'],
    timeoutMs: null,
    run: async ({ agentId, text, wait, attachments }, { caller, signal, progress }) => {
      if (!wait) return { messageId: (await agents.send(agentId, text, { attachments, caller, signal })).messageId };
      const { reply, stopReason, failure } = await agents.run(agentId, text, { attachments, caller, signal, progress });
      if (failure) throw new ToolError(failure.code, failure.message);
      return { reply, stopReason };
    },
  }),
  agent_stop: defineTool({
    description: 'Stop the turn under way, and return the messages that were still queued.',
    capabilities: ['owner'],
    input: z.object({ agentId: AgentId }),
    output: z.object({ unsent: z.array(z.string()) }),
    run: async ({ agentId }) => ({ unsent: (await agents.stop(agentId)).map(({ text }) => text) }),
  }),
  agent_unqueue: defineTool({
    description: 'Take back a queued message.',
    capabilities: ['owner'],
    input: z.object({ agentId: AgentId, messageId: Id.describe('The message') }),
    output: z.object({ text: z.string() }),
    run: async ({ agentId, messageId }) => {
      const [message] = await agents.runner.withdraw(
        await agents.conversations.get(agentId),
        (each) => each.messageId === messageId,
      );
      if (!message) throw new ToolError('NOT_FOUND', 'That message is no longer queued.');
      return { text: message.text };
    },
  }),
  agent_list: defineTool({
    description: "List a project's conversations, the latest first.",
    capabilities: ['owner', 'read'],
    input: z.object({
      projectId: ProjectId,
      query: z.string().max(200).optional().describe('Only those whose title or messages hold this'),
    }),
    output: z.object({
      conversations: z.array(
        Conversation.pick({
          agentId: true,
          title: true,
          model: true,
          mode: true,
          state: true,
          isUnread: true,
          updatedAt: true,
        }),
      ),
    }),
    unlogged: ['query'],
    run: async ({ projectId, query }) => {
      projects.get(projectId);
      const found = query ? await agents.transcripts.mentioning(projectId, query) : undefined;
      const conversations = (await agents.conversations.where({ projectId }))
        .filter(
          ({ agentId, title }) => !query || found?.has(agentId) || title.toLowerCase().includes(query.toLowerCase()),
        )
        .map((record) => agents.conversations.viewOf(record))
        .map(({ agentId, title, model, mode, state, isUnread, updatedAt }) => ({
          agentId,
          title,
          model,
          mode,
          state,
          isUnread,
          updatedAt,
        }));
      return { conversations: conversations.sort((a, b) => b.updatedAt - a.updatedAt) };
    },
  }),
  agent_update: defineTool({
    description:
      "Change a conversation's title, mode or model, or mark it as read. A mode applies at once, a model from the next turn.",
    capabilities: ['owner'],
    input: z.object({
      agentId: AgentId,
      title: Name.optional().describe('Its new title'),
      mode: Mode.optional(),
      model: ModelName.optional(),
      isUnread: z.boolean().optional().describe('Whether it shows as unread'),
    }),
    output: Nothing,
    run: async ({ agentId, ...given }) => {
      const record = await agents.conversations.get(agentId);
      if (given.model && record.launch)
        throw new ToolError('VALIDATION_ERROR', "Choose an ACP agent's model with agent_choose.");
      if (given.model) models.providers.resolve(given.model);
      await agents.conversations.save(
        record,
        Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
      );
      return {};
    },
  }),
  agent_compact: defineTool({
    description: "Have the conversation's model summarise its older messages, to make room. The transcript keeps them.",
    capabilities: ['owner'],
    input: z.object({ agentId: AgentId }),
    output: z.object({ compacted: z.boolean() }),
    timeoutMs: null,
    run: async ({ agentId }, { signal }) => ({ compacted: await agents.compact(agentId, signal) }),
  }),
  agent_delete: defineTool({
    description: 'Delete a conversation, with its transcript and what it was allowed. Its changes to files stay.',
    capabilities: ['owner'],
    input: z.object({ agentId: AgentId }),
    output: Nothing,
    run: async ({ agentId }) => {
      await agents.delete(agentId);
      return {};
    },
  }),
});
