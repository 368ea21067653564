import * as z from 'zod';
import { type Core, defineTool } from '../../../core/index.ts';
import { Conversation, Entry } from '../../../protocol/agents/agents.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Agents } from '../agents.ts';
import { toDiagnostics, toMarkdown } from '../store/export.ts';
import { AgentId } from './shapes.ts';

export const transcriptTools = ({ registry }: Core, agents: Agents) => ({
  agent_read: defineTool({
    description: 'Read a conversation and a page of its transcript, the latest by default.',
    capabilities: ['owner', 'read'],
    input: z.object({
      agentId: AgentId,
      before: z.int().positive().optional().describe('Only entries before this seq'),
      limit: z.int().min(1).max(1000).default(50).describe('How many entries'),
    }),
    output: z.object({ conversation: Conversation, entries: z.array(Entry), hasEarlier: z.boolean() }),
    run: async ({ agentId, before, limit }) => {
      const record = await agents.conversations.get(agentId);
      const conversation = agents.conversations.viewOf(record);
      return { conversation, ...(await (await agents.transcripts.of(agentId)).page(limit, before)) };
    },
  }),
  agent_read_image: defineTool({
    description: 'Read a screenshot or an attached image of a conversation, in base64.',
    capabilities: ['owner', 'read'],
    input: z.object({ agentId: AgentId, imageId: z.int().describe('From an entry') }),
    output: z.object({ mimeType: z.string(), data: z.string() }),
    run: async ({ agentId, imageId }) => {
      await agents.conversations.get(agentId);
      const image = await (await agents.transcripts.of(agentId)).image(imageId);
      if (!image) throw new ToolError('NOT_FOUND', 'That image is no longer kept.');
      return image;
    },
  }),
  agent_export: defineTool({
    description: 'Export a transcript. The diagnostics format holds only counts, timings and statuses.',
    capabilities: ['owner', 'read'],
    input: z.object({
      agentId: AgentId,
      format: z.enum(['markdown', 'json', 'diagnostics']).default('markdown').describe('The format'),
    }),
    output: z.object({ text: z.string() }),
    run: async ({ agentId, format }) => {
      const conversation = agents.conversations.viewOf(await agents.conversations.get(agentId));
      const entries = await agents.entries(agentId);
      if (format === 'markdown') return { text: toMarkdown(conversation, entries) };
      const isKnown = (name: string): boolean => registry.find(name) !== undefined;
      return {
        text: JSON.stringify(
          format === 'json' ? { conversation, entries } : toDiagnostics(conversation, entries, isKnown),
          null,
          2,
        ),
      };
    },
  }),
});
