import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { PARAGRAPH, scratchFolder, store } from '../../../lib/index.ts';
import { indexed } from '../../knowledge/recall.ts';
import type { Cases, Stage } from '../stage.ts';

/** Usually 5 documents, one of 100 paragraphs that the calls act on, and 100 facts. */
export async function knowledge({ call, many, repeat, size, berth, afterwards }: Stage): Promise<Cases> {
  const { projectId, home } = berth;
  const text = PARAGRAPH.repeat(size(100));
  const upload = (turn: unknown, body = text) => ({ projectId, name: `guide${turn}.md`, data: btoa(body) });
  const fact = (turn: unknown) => ({
    kind: 'decision' as const,
    subject: `Part ${turn}`,
    relation: 'uses',
    object: 'SQLite',
  });
  const remember = (): Promise<void> =>
    store(home, (db) =>
      db.memoryFact.createMany({
        data: many(100, (index) => ({ ...fact(index), factId: `fact_${index}`, projectId, createdAt: new Date() })),
      }),
    );
  await remember();
  await repeat(5, (index) => call('knowledge_upload', upload(`-${index}`, PARAGRAPH)));
  const { path } = await call('knowledge_upload', upload(''));
  await indexed(berth, () => delay(50));
  const query = 'where is the discount of value31x7 computed';
  return {
    knowledge_search: { query },
    knowledge_ask: { query, model: 'bench/scripted' },
    knowledge_status: {},
    knowledge_documents: { projectId },
    knowledge_read: { path },
    memory_facts: {},
    memory_edit: (turn) => ({ factId: 'fact_0', object: `Version ${turn}` }),
    memory_delete: (turn) => call('memory_add', fact(turn)),
    memory_add: fact,
    memory_clear: () => {
      afterwards.push(remember);
      return {};
    },
    knowledge_pause: () => {
      afterwards.push(() => call('knowledge_pause', { resume: true }));
      return {};
    },
    knowledge_upload: (turn) => upload(turn),
    knowledge_add: () => ({
      projectId,
      file: join(scratchFolder([['guide.html', `<p>${text.replaceAll('\n\n', '<p>')}`]]), 'guide.html'),
    }),
    knowledge_remove: async (turn) => ({ documentId: (await call('knowledge_upload', upload(turn))).documentId }),
    knowledge_rebuild: {},
  };
}
