import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from '@jest/globals';
import { startChat } from '../../../server/features/agent/testing/chat.ts';
import { pick } from '../../../server/features/browser/testing/develop.ts';
import { attachPane } from '../../../server/features/browser/testing/pane.ts';
import { FIXTURE_SERVER } from '../../../server/features/connector/testing/index.ts';
import { addModel } from '../../../server/features/model/testing/index.ts';
import { dayOf, daysBefore } from '../../../server/protocol/models/days.ts';
import { startBerth, until, writeFiles } from '../../../server/testing/index.ts';
import { startSite } from '../../testing/clients.ts';
import { open } from './browser.ts';
import { seed } from './large.ts';
import { cuts, givesUp, MIB, type Scene, type Trial, text } from './trial.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

/** Makes an embedding model of this handler, and searches a new project until that is indexed. */
async function searchWith(
  { berth, call }: Scene,
  embed: (input: string[]) => number[][] | undefined,
): Promise<() => Promise<{ warning?: unknown }>> {
  const baseUrl = await startSite(async (request, response) => {
    const vectors = embed([JSON.parse((await request.toArray()).join('') || '{}').input].flat());
    const data = vectors?.map((embedding, index) => ({ index, embedding }));
    if (data) response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }));
  });
  const name = `port${new URL(baseUrl).port}`;
  await call('model_provider_add', { name, kind: 'openai-compatible', baseUrl });
  await call('settings_set', { key: 'knowledge.embeddingModel', value: `${name}/embedder` });
  const { projectId } = await berth.openProject({ 'a.txt': 'Some words' });
  await call('knowledge_search', { projectId, query: 'words' });
  await until(async () => {
    const { chunks, unembedded, warning } = await call('knowledge_status', { projectId });
    return warning || (chunks > 0 && unembedded === 0);
  });
  return () => call('knowledge_search', { projectId, query: 'needle' });
}

/** The limits on how much, or for how long, something is kept. */
export const KEPT_TRIALS: Trial[] = [
  cuts('files: Time in the trash', 30, async (_, days) => {
    const berth = await startBerth();
    const { projectId } = await berth.openProject({ 'a.txt': '' });
    const item = {
      trashId: 'old',
      path: 'old.txt',
      kind: 'file',
      deletedBy: 'Tester',
      deletedAt: Date.now() - (days - 0.5) * DAY_MS,
    };
    const folder = join(berth.home, 'trash', projectId);
    writeFiles(folder, {
      'old/item.json': JSON.stringify(item),
      'oldest/item.json': JSON.stringify({ ...item, trashId: 'oldest', deletedAt: 0 }),
    });
    await berth.call('workspace_delete', { projectId, paths: ['a.txt'] });
    await until(() => !existsSync(join(folder, 'oldest')));
    await berth.stop();
    return existsSync(join(folder, 'old')) ? days : 0;
  }),
  cuts('policies: Usage kept', 400, async (scene, days) => {
    const first = await startBerth();
    const day = dayOf(daysBefore(new Date(), days));
    seed(
      { ...scene, berth: first },
      `INSERT INTO ModelUsage VALUES ('${day}', 'test/scripted', '', 'Tester', 1, 1, 0, 1)`,
    );
    const berth = await first.restart();
    const { rows } = await berth.call('usage_report', { from: day, to: day });
    await berth.stop();
    return rows.length * days;
  }),
  {
    row: 'agents: Resuming one turn',
    limit: 3,
    async run() {
      let berth = await startBerth();
      const model = await addModel(berth);
      model.otherwise = { text: 'Wait', hold: new Promise(() => {}) };
      const chat = await startChat(berth);
      await berth.call('agent_send', { agentId: chat.agentId, text: 'Go' });
      for (let runs = 1; runs <= 4; runs++) {
        await until(() => model.heard.length === runs);
        berth = await berth.restart('SIGKILL');
      }
      chat.berth = berth;
      await until(async () => (await chat.entries('notice')).some((notice) => notice.text.includes('several times')));
      expect(model.heard).toHaveLength(4);
      await berth.stop();
    },
  },
  cuts(
    'agents: Undo',
    50,
    async ({ berth, model, attempt }, count) => {
      const chat = await startChat(berth, {}, { mode: 'auto' });
      for (let turn = 0; turn < count; turn++) {
        model.script({ calls: [['workspace_write_file', { path: `${turn}.txt`, text: 'New' }]] });
        await chat.send('Go');
      }
      for (const { seq } of await chat.entries('turn')) await attempt('agent_undo', { agentId: chat.agentId, seq });
      return Array.from({ length: count }, (_, turn) => chat.file(`${turn}.txt`)).filter((file) => file === null)
        .length;
    },
    1.2,
  ),
  cuts('browser: Find in page', 5000, async (scene, count) => {
    const pane = await attachPane(scene.berth, await open(scene, '<p>one'.repeat(count)));
    let found = 0;
    pane.socket.on('message', (data, isBinary) => {
      if (!isBinary) found ||= JSON.parse(String(data)).count ?? 0;
    });
    // Asked again, since the script that finds may reach the page after its first picture.
    return until(async () => {
      pane.send({ type: 'find', text: 'one', step: 0 });
      await delay(2000);
      return found;
    });
  }),
  cuts("browser-tools: A picked element's HTML", 8000, async (scene, size) => {
    const tabId = await open(
      scene,
      `<style>p { height: 50px; overflow: hidden } b { pointer-events: none }</style><p>${'<b>word</b>'.repeat(Math.ceil(size / 11))}`,
    );
    return (await pick(scene.berth, tabId, 'p')).html.length;
  }),
  cuts(
    'connectors: A message on stdio',
    10 * MIB,
    async ({ call, attempt }, size) => {
      await attempt('connector_add', { name: 'large', ...FIXTURE_SERVER });
      const { name } = (await call('app_tools', {})).tools.find((tool) => /large.*echo$/.test(tool.name)) ?? {
        name: '',
      };
      return (await attempt(name, { text: 'x'.repeat(size) }, { timeoutMs: 20_000 })).ok ? size : 0;
    },
    3,
  ),
  cuts('knowledge: A vector', 8192, async (scene, size) => {
    const search = await searchWith(scene, (input) => input.map(() => Array(size).fill(1)));
    return (await search()).warning ? 0 : size;
  }),
  givesUp("knowledge: Waiting for a query's vector", 3, (scene) =>
    searchWith(scene, (input) => (input.join().includes('needle') ? undefined : input.map(() => [1, 1]))),
  ),
  cuts('knowledge: The part of a turn read for facts', 6000, async ({ berth, call, model }, half) => {
    await call('settings_set', { key: 'models.default', value: 'test/scripted' });
    await call('settings_set', { key: 'memory.extractFacts', value: true });
    model.script('Done', '{"facts":[]}');
    await (await startChat(berth)).send(text(2 * half));
    const { raw } = await until(() => model.heard[1]);
    return Math.ceil((raw.split('some words').length * 11) / 2);
  }),
  givesUp('research: Reading a page', 60, async ({ attempt }) => {
    const url = await startSite(() => {});
    return () => attempt('research_read', { url });
  }),
];
