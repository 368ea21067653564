import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { TurnFile } from '../../../protocol/agents/agents.ts';
import { Nothing, ProjectPath } from '../../../protocol/schemas.ts';
import type { Agents } from '../agents.ts';
import { MAX_REVIEWED_FILES } from '../limits.ts';
import { AgentId } from './shapes.ts';

const OneTurn = z.object({
  agentId: AgentId,
  seq: z
    .int()
    .positive()
    .optional()
    .describe('The entry that ends the turn. The default is the last that changed files'),
});
const Paths = z.array(ProjectPath).max(MAX_REVIEWED_FILES);

export const reviewTools = (agents: Agents) => ({
  agent_changes: defineTool({
    description: 'List the files that a turn changed.',
    capabilities: ['owner', 'read'],
    input: OneTurn,
    output: z.object({ seq: z.number(), files: z.array(TurnFile) }),
    run: async ({ agentId, seq }) => {
      const { entry } = await agents.review(agentId, seq);
      return { seq: entry.seq, files: entry.files };
    },
  }),
  agent_diff: defineTool({
    description: 'Show what a turn did to a file. The diff is null for one that is not text.',
    capabilities: ['owner', 'read'],
    input: OneTurn.extend({ path: ProjectPath }),
    output: z.object({ diff: z.string().nullable() }),
    run: async ({ agentId, seq, path }) => ({ diff: await (await agents.review(agentId, seq)).diff(path) }),
  }),
  agent_keep: defineTool({
    description: "Mark a turn's changes as reviewed and kept.",
    capabilities: ['owner'],
    input: OneTurn.extend({ paths: Paths.optional().describe('Only these files') }),
    output: Nothing,
    run: async ({ agentId, seq, paths }, { caller }) => {
      await agents.keep(agentId, seq, paths, caller);
      return {};
    },
  }),
  agent_undo: defineTool({
    description:
      "Reverse a turn's changes, and no one else's. Files that changed while a command ran are listed as unclear until you confirm them.",
    capabilities: ['owner'],
    input: OneTurn.extend({
      paths: Paths.optional().describe('Only these files'),
      confirm: Paths.default([]).describe('Unclear files to undo as well'),
    }),
    output: z.object({ undone: z.array(z.string()), conflicts: z.array(z.string()), unclear: z.array(z.string()) }),
    timeoutMs: 300_000,
    run: ({ agentId, seq, paths, confirm }, { caller }) =>
      agents.undo(agentId, seq, { paths, confirmed: confirm, caller }),
  }),
});
