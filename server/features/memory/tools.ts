import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { Fact, Statement } from '../../protocol/agents/memory.ts';
import { Id, Nothing, ProjectId } from '../../protocol/schemas.ts';
import { Question } from '../knowledge/index.ts';
import type { Projects } from '../project/index.ts';
import type { Extraction } from './extraction.ts';
import type { Facts } from './facts.ts';
import { type Recall, Recalled, renderRecalled } from './recall.ts';

const FactId = Id.describe('The fact');
const WORDS = ['subject', 'relation', 'object'] as const;

export function memoryTools(projects: Projects, facts: Facts, recall: Recall, extraction: Extraction) {
  const known = (projectId: string): string => projects.get(projectId).projectId;
  return {
    memory_recall: defineTool({
      description: "Recall what was said and decided in the project's other conversations.",
      capabilities: ['read'],
      input: z.object({
        projectId: ProjectId,
        query: Question,
        limit: z.int().min(1).max(20).default(5).describe('The most passages to return'),
      }),
      output: Recalled,
      unlogged: ['query'],
      // An outside program was not party to the conversations, so it needs leave.
      subject: (_, { kind }) => (kind === 'agent' ? {} : { needs: [{ kind: 'tool', target: 'memory_recall' }] }),
      run: ({ projectId, query, limit }, { caller, signal }) =>
        recall.find(known(projectId), { query, limit, agentId: caller.id }, { signal, patienceMs: 3000 }),
      render: (recalled) =>
        [recalled.warning, recalled.facts[0] || recalled.passages[0] ? renderRecalled(recalled) : 'Nothing comes up.']
          .filter(Boolean)
          .join('\n'),
    }),
    memory_facts: defineTool({
      description: "List a project's facts, newest first, with their sources. Superseded ones are included.",
      capabilities: ['owner', 'read'],
      input: z.object({ projectId: ProjectId }),
      output: z.object({ facts: z.array(Fact), warning: z.string().optional() }),
      run: async ({ projectId }) => ({
        facts: await facts.list(known(projectId)),
        warning: extraction.failures.get(projectId),
      }),
    }),
    memory_add: defineTool({
      description: 'Add a fact of your own.',
      capabilities: ['owner'],
      input: Statement.extend({
        projectId: ProjectId,
        supersedes: z.array(Id).max(100).default([]).describe('The facts that it contradicts'),
      }),
      output: z.object({ factId: z.string() }),
      unlogged: WORDS,
      run: async ({ projectId, ...fact }) => ({ factId: await facts.add(known(projectId), fact) }),
    }),
    memory_edit: defineTool({
      description: 'Reword a fact.',
      capabilities: ['owner'],
      input: Statement.partial().extend({ factId: FactId }),
      output: Nothing,
      unlogged: WORDS,
      run: ({ factId, ...fields }) => facts.update(factId, fields).then(() => ({})),
    }),
    memory_delete: defineTool({
      description: 'Delete a fact. One that it superseded holds again.',
      capabilities: ['owner', 'destructive'],
      input: z.object({ factId: FactId }),
      output: Nothing,
      run: async ({ factId }) => recall.purge(await facts.delete(factId)).then(() => ({})),
    }),
    memory_clear: defineTool({
      description: "Delete all of a project's facts. Its conversations are kept.",
      capabilities: ['owner', 'destructive'],
      input: z.object({ projectId: ProjectId }),
      output: Nothing,
      async run({ projectId }) {
        await facts.clear(known(projectId));
        await recall.purge(projectId);
        return {};
      },
    }),
  };
}
