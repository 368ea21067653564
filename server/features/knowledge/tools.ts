import * as z from 'zod';
import { defineTool, type ToolContext } from '../../core/index.ts';
import { Hit, IndexStatus } from '../../protocol/agents/knowledge.ts';
import { ModelName } from '../../protocol/models/models.ts';
import { Nothing, ProjectId } from '../../protocol/schemas.ts';
import type { Models } from '../model/index.ts';
import { ANSWER_BRIEF, linkCitations, numberedSources, renderHits } from './citations.ts';
import type { Knowledge } from './knowledge.ts';
import type { Found } from './project-index.ts';

export const Question = z.string().trim().min(1).max(2000).describe('A question, or some words');
const PATIENCE_MS = 3000;
const ANSWER_SOURCES = 8;

const FoundShape = { hits: z.array(Hit), indexing: z.boolean(), warning: z.string().optional() };

export function knowledgeTools(knowledge: Knowledge, models: Models) {
  const search = async (projectId: string, query: string, limit: number, { signal }: ToolContext): Promise<Found> =>
    (await knowledge.files(projectId)).search(query, limit, { signal, patienceMs: PATIENCE_MS });
  return {
    knowledge_search: defineTool({
      description:
        "Search the project's code, docs and reference documents by meaning. Best when you lack exact words.",
      capabilities: ['read'],
      input: z.object({
        projectId: ProjectId,
        query: Question,
        limit: z.int().min(1).max(100).default(8).describe('The most passages to return'),
      }),
      output: z.object(FoundShape),
      unlogged: ['query'],
      run: ({ projectId, query, limit }, context) => search(projectId, query, limit, context),
      render: ({ hits, indexing, warning }) =>
        [warning, indexing && 'Indexing is under way, so there may be more.', hits[0] ? renderHits(hits) : 'No match.']
          .filter(Boolean)
          .join('\n'),
    }),
    knowledge_ask: defineTool({
      description: 'Have a model answer a question from what a search finds, with links to its sources.',
      capabilities: ['owner', 'network'],
      input: z.object({ projectId: ProjectId, query: Question, model: ModelName.optional() }),
      output: z.object({ answer: z.string(), ...FoundShape }),
      unlogged: ['query'],
      timeoutMs: 600_000,
      async run({ projectId, query, model = models.defaultModel() }, context) {
        const found = await search(projectId, query, ANSWER_SOURCES, context);
        if (found.hits.length === 0) return { answer: 'Nothing that is indexed bears on this question.', ...found };
        const { text } = await models.complete(
          model,
          { system: ANSWER_BRIEF, prompt: `${numberedSources(found.hits)}\n\nQuestion: ${query}` },
          { caller: context.caller, projectId, purpose: 'answer', signal: context.signal },
        );
        return { answer: linkCitations(text, found.hits), ...found };
      },
    }),
    knowledge_status: defineTool({
      description: "Say how far a project's index is, and which files could not be read. Indexing starts if need be.",
      capabilities: ['owner', 'read'],
      input: z.object({ projectId: ProjectId }),
      output: IndexStatus.extend({ skipped: z.array(z.object({ path: z.string(), reason: z.string() })) }),
      async run({ projectId }) {
        const index = await knowledge.files(projectId);
        return { ...(await index.status()), skipped: await index.open.indexer.problems() };
      },
    }),
    knowledge_pause: defineTool({
      description: 'Pause indexing, or resume it. A pause ends when the index has not been used for five minutes.',
      capabilities: ['owner'],
      input: z.object({ projectId: ProjectId, resume: z.boolean().default(false).describe('Go on instead') }),
      output: Nothing,
      async run({ projectId, resume }) {
        (await knowledge.files(projectId)).pause(!resume);
        return {};
      },
    }),
    knowledge_rebuild: defineTool({
      description: "Delete a project's index and build it again. Documents and facts are kept.",
      capabilities: ['owner'],
      input: z.object({ projectId: ProjectId }),
      output: Nothing,
      async run({ projectId }) {
        // Opening it first refuses an id that is no project's.
        await knowledge.open(projectId, 'files');
        await knowledge.erase(projectId);
        await knowledge.files(projectId);
        return {};
      },
    }),
  };
}
