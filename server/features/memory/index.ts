import * as z from 'zod';
import type { Core } from '../../core/index.ts';
import { ModelSetting } from '../../protocol/agents/knowledge.ts';
import type { Agents } from '../agent/index.ts';
import { addRetrieval, isWorthShowing, type Knowledge } from '../knowledge/index.ts';
import type { Models } from '../model/index.ts';
import type { Projects } from '../project/index.ts';
import { Extraction } from './extraction.ts';
import { Facts } from './facts.ts';
import { Recall, renderRecalled } from './recall.ts';
import { memoryTools } from './tools.ts';

const CONTEXT_PASSAGES = 2;
const CONTEXT_CHARACTERS = 3500;

export function createMemory(
  core: Core,
  { projects, models, agents, knowledge }: { projects: Projects; models: Models; agents: Agents; knowledge: Knowledge },
) {
  const isRecalling = core.settings.define('memory.agentContext', {
    title: 'Remind agents of other conversations',
    description:
      "Each message to an agent brings along related facts, and passages of the project's other conversations.",
    schema: z.boolean(),
    default: true,
  });
  const isExtracting = core.settings.define('memory.extractFacts', {
    title: 'Learn facts from conversations',
    description: 'After each turn, one more model call notes the things, relations and decisions in it.',
    schema: z.boolean(),
    default: false,
  });
  const model = core.settings.define('memory.model', {
    title: 'Model for learning facts',
    description: "With none, it is the conversation's own, or else the default model.",
    schema: ModelSetting,
    default: '',
  });
  const facts = new Facts(core, agents);
  const recall = new Recall(core, agents, knowledge, facts);
  const extraction = new Extraction(core, { agents, models, facts, recall }, model);
  addRetrieval(agents, {
    title: "Recalled from the project's other conversations",
    tool: 'memory_recall',
    isOn: isRecalling,
    async retrieve({ projectId, agentId, text: query }, asking) {
      const recalled = await recall.find(
        projectId,
        { query, agentId, limit: CONTEXT_PASSAGES, accepts: (hit) => isWorthShowing(query, hit) },
        asking,
      );
      return recalled.facts[0] || recalled.passages[0] ? renderRecalled(recalled, CONTEXT_CHARACTERS) : undefined;
    },
  });
  agents.turnFinished.on((turn) => {
    if (isExtracting.get() && !['error', 'cancelled', 'question'].includes(turn.stopReason))
      void extraction.learnFrom(turn);
  });
  agents.deleted.on(({ projectId }) => {
    recall.purge(projectId).catch((err: unknown) => core.log.warn({ err }, 'memory was not purged'));
  });
  projects.beforeForgetting((projectId) => facts.clear(projectId));
  core.onShutdown(() => extraction.close());
  return {
    tools: memoryTools(projects, facts, recall, extraction),
    topics: { factChanges: facts.changes, extractionFailures: extraction.failures },
  };
}
