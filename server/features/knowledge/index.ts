import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Core } from '../../core/index.ts';
import { ModelSetting } from '../../protocol/agents/knowledge.ts';
import type { Agents } from '../agent/index.ts';
import type { Driver } from '../driver/index.ts';
import type { Files } from '../files/index.ts';
import type { Models } from '../model/index.ts';
import type { Projects } from '../project/index.ts';
import type { Watcher } from '../watcher/index.ts';
import { addRetrieval, isWorthShowing } from './agent-context.ts';
import { renderHits } from './citations.ts';
import { Documents } from './documents/documents.ts';
import { documentTools } from './documents/tools.ts';
import { Knowledge } from './knowledge.ts';
import { knowledgeTools } from './tools.ts';

export type { Asking } from './open-index.ts';
export { Question } from './tools.ts';
export { addRetrieval, isWorthShowing, type Knowledge };

interface Services {
  projects: Projects;
  watcher: Watcher;
  files: Files;
  driver: Driver;
  models: Models;
  agents: Agents;
}

const CONTEXT_HITS = 3;
const CONTEXT_CHARACTERS = 900;

async function isWorktree(folder: string): Promise<boolean> {
  return (await stat(join(folder, '.git')).catch(() => undefined))?.isFile() ?? false;
}

export function createKnowledge(core: Core, services: Services) {
  const { projects, driver, models, agents } = services;
  const model = core.settings.define('knowledge.embeddingModel', {
    title: 'Embedding model',
    description: 'It is sent all the text that is indexed. With none, search goes by words alone.',
    schema: ModelSetting,
    default: '',
  });
  const isShownToAgents = core.settings.define('knowledge.agentContext', {
    title: 'Show agents related passages',
    description: 'Each message to an agent brings along up to three passages that bear on it.',
    schema: z.boolean(),
    default: true,
  });
  const documents = new Documents(core);
  const knowledge = new Knowledge(core, { ...services, documents }, model);
  addRetrieval(agents, {
    title: 'Passages that may bear on the message',
    tool: 'knowledge_search',
    isOn: isShownToAgents,
    async retrieve({ projectId, text }, asking) {
      // Worktrees come and go by the handful, and each would be embedded whole.
      if (!knowledge.exists(projectId, 'files') && (await isWorktree(projects.get(projectId).path))) return undefined;
      const { hits } = await (await knowledge.files(projectId)).search(text, CONTEXT_HITS, asking);
      const shown = hits.filter((hit) => isWorthShowing(text, hit));
      return shown.length > 0 ? renderHits(shown, CONTEXT_CHARACTERS) : undefined;
    },
  });
  projects.beforeForgetting((projectId) => Promise.all([knowledge.erase(projectId), documents.remove({ projectId })]));
  core.onShutdown(() => knowledge.close());
  return {
    service: knowledge,
    tools: { ...knowledgeTools(knowledge, models), ...documentTools(core, documents, projects, driver) },
    topics: { knowledgeStatus: knowledge.statuses, referenceChanges: documents.changes },
  };
}
