import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import Sqlite from 'better-sqlite3';
import { FIXTURE_SERVER } from '../../../server/features/connector/testing/index.ts';
import { addPlugin } from '../../../server/features/plugin/testing/index.ts';
import type { ToolResult } from '../../../server/protocol/result.ts';
import { until } from '../../../server/testing/index.ts';
import { openStream, startSite } from '../../testing/clients.ts';
import { open } from './browser.ts';
import { counts, cuts, givesUp, KIB, MIB, refuses, type Scene, type Trial, times } from './trial.ts';

const MODEL = 'test/scripted';
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const WORKED: ToolResult = { ok: true, content: {} };

/** Stands in for months of use. */
export function seed({ berth }: Scene, sql: string): void {
  const sqlite = new Sqlite(join(berth.home, 'berth.db'));
  sqlite.exec(sql);
  sqlite.close();
}

const upTo = (count: number): string =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;

/** Sends one message on a stream. A close with the code for "too big" is a refusal. */
async function sendOn({ berth }: Scene, attached: { ticket: string }, message: object): Promise<ToolResult> {
  const socket = await openStream(berth, attached);
  socket.send(JSON.stringify(message));
  socket.ping();
  const code = await new Promise((done) => socket.once('pong', () => done(0)).once('close', done));
  return code === 0
    ? WORKED
    : { ok: false, error: { code: code === 1009 ? 'LIMIT_EXCEEDED' : 'TOOL_FAILED', message: `${code}` } };
}

async function runWorkers({ call, model, projectId }: Scene, count: number, report: string): Promise<string> {
  const steps = times(count, (index) => ({ id: `s${index}`, task: 'Report' }));
  model.script({ calls: [['run_workers', { steps }]] });
  model.otherwise = report;
  const { agentId } = await call('agent_create', { projectId, model: MODEL, mode: 'auto' });
  await call('agent_send', { agentId, text: 'Go', wait: true });
  return String(model.heard.at(-1)?.body.messages.at(-1)?.content);
}

/** The limits that take a program, a stream or stored history to reach. */
export const LARGE_TRIALS: Trial[] = [
  refuses('agents: A transcript', 200_000, async (scene, seq) => {
    const { agentId } = await scene.call('agent_create', { projectId: scene.projectId, model: MODEL });
    seed(scene, `INSERT INTO TranscriptEntry VALUES ('${agentId}', ${seq}, 'assistant', 'Done', '{"at":0}')`);
    return scene.attempt('agent_send', { agentId, text: 'Go', wait: true });
  }),
  cuts(
    'attempts: A plan',
    8,
    async (scene, count) => (await runWorkers(scene, count, 'Reported')).split('Reported').length - 1,
  ),
  cuts(
    "attempts: A worker's report",
    5000,
    async (scene, size) => (await runWorkers(scene, 1, 'z'.repeat(size))).match(/z{9,}/g)?.join('').length ?? 0,
  ),
  cuts('browser-tools: Bodies', 64 * KIB, async (scene, size) => {
    const tabId = await open(scene);
    await scene.call('browser_evaluate', {
      tabId,
      expression: `fetch('/sent', { method: 'POST', body: 'z'.repeat(${size}) }).then(() => 1)`,
    });
    const id = await until(async () =>
      Number(
        /\d+/.exec(
          (await scene.call('browser_network', { tabId, find: '/sent' })).text
            .split('\n')
            .find((line) => line.includes('/sent')) ?? '',
        ),
      ),
    );
    return JSON.stringify((await scene.call('tab_read_request', { tabId, id })).requestBody).length;
  }),
  refuses('browser: Paste', 8 * MIB, async (scene, size) =>
    sendOn(scene, await scene.call('tab_attach', { tabId: await open(scene) }), {
      type: 'paste',
      text: 'x'.repeat(size),
      html: '',
      files: [],
    }),
  ),
  refuses('scripts: One message on a terminal or page stream', 8 * MIB, async (scene, size) =>
    sendOn(
      scene,
      await scene.call('terminal_attach', { ...(await scene.call('terminal_create', {})), viewerId: 'one' }),
      { type: 'shown', padding: 'x'.repeat(size) },
    ),
  ),
  refuses("plugins: A plugin's calls", 8 * MIB, async (scene, size) => {
    const pluginId = await addPlugin(scene.berth, { namespaces: ['storage'] });
    return sendOn(scene, await scene.call('plugin_attach', { pluginId, spaceId: scene.spaceId }), {
      id: 1,
      method: 'storage.get',
      params: { key: 'x'.repeat(size) },
    });
  }),
  refuses('driver: An uploaded file', 1024 * MIB, async (scene, size) => {
    scene.write({ 'a.bin': '' });
    truncateSync(join(scene.root, 'a.bin'), size);
    const tabId = await open(scene, '<input type="file" aria-label="File">');
    const ref = /\[(e\d+)\]/.exec((await scene.call('browser_observe', { tabId })).observation)?.[1];
    return scene.attempt('browser_upload', { tabId, ref, paths: ['a.bin'] });
  }),
  givesUp('driver: Wait for the requests of an action; of a new page', 3, async (scene) => {
    const url = await startSite((request, response) => {
      if (request.url !== '/never')
        response.setHeader('content-type', 'text/html').end('<button onclick="fetch(`/never`)">Go</button>');
    });
    const { tabId } = await scene.call('browser_open', { url }, { timeoutMs: 200_000 });
    return () => scene.call('browser_click', { tabId, x: 15, y: 15 });
  }),
  givesUp('connectors: A call', 180, async ({ call, attempt }) => {
    await call('connector_add', { name: 'slow', ...FIXTURE_SERVER });
    const { name } = (await call('app_tools', {})).tools.find((tool) => /slow.*hang$/.test(tool.name)) ?? { name: '' };
    return () => attempt(name);
  }),
  cuts('debugging: Calls and log records in a bug report', 300, async ({ call }, count) => {
    await Promise.all(times(count, () => call('space_list', {})));
    await call('audit_list', {});
    return JSON.stringify(await call('app_bug_report', {})).split('"space_list"').length - 1;
  }),
  refuses('documents: Images', 25 * MIB, ({ attempt, projectId, root, write }, size) => {
    write({ 'a.png': Buffer.from(PIXEL, 'base64') });
    truncateSync(join(root, 'a.png'), size);
    return attempt('document_export', { projectId, path: `${size}.docx`, markdown: '![A](a.png)' });
  }),
  cuts("editor: Agents' edits shown inline", MIB, async ({ berth, call, projectId, write }, size) => {
    const path = `${size}.txt`;
    write({ [path]: `first\n${`${'x'.repeat(999)}\n`.repeat(size / 1000)}` });
    await (await berth.delegate(projectId, 'auto')).call('workspace_edit_file', {
      path,
      edits: [{ oldText: 'first', newText: 'new' }],
    } as never);
    return (await call('draft_read', { projectId, path })).editsToReview.length ? size : 0;
  }),
  {
    row: 'editor: A diff or merge',
    limit: 2000,
    async run({ call, projectId, write }) {
      const hunksFor = async (changed: number): Promise<number> => {
        const lines = (mark: string): string =>
          times(changed * 5, (line) => `${line}${line % 10 ? '' : mark}\n`).join('');
        write({ 'a.txt': lines('') });
        await call('workspace_write_file', { projectId, path: 'a.txt', text: lines('!') });
        const [{ entryId }] = (await call('history_list', { projectId, path: 'a.txt' })).entries;
        return (await call('history_diff', { entryId })).diff.match(/^@@/gm)?.length ?? 0;
      };
      // Well under it, since the second that it may take is soon over on a busy machine.
      expect(await hunksFor(200)).toBe(100);
      expect(await hunksFor(20_000)).toBe(1);
    },
  },
  counts('knowledge: Documents', 2000, ({ attempt, projectId }, index) =>
    attempt('knowledge_upload', { projectId, name: `${index}.txt`, data: btoa('One') }),
  ),
  cuts(
    'run: Following a log',
    2.5 * MIB,
    async ({ call, projectId }, size) => {
      let heard = 0;
      const startedAt = performance.now();
      const command = `for part in $(seq 20); do head -c ${Math.ceil(size / 20)} /dev/zero | tr '\\0' x; sleep 0.2; done`;
      await call(
        'shell_run',
        { projectId, command, waitSeconds: 200 },
        { onProgress: ({ output = '' }) => (heard += output.length) },
      );
      return size < 2.5 * MIB ? heard : (heard / (performance.now() - startedAt)) * 1000;
    },
    40,
  ),
  {
    row: 'browser: History',
    limit: 20_000,
    async run(scene) {
      const [{ profileId }] = (await scene.call('profile_list', {})).profiles;
      seed(
        scene,
        `${upTo(200_000)} INSERT INTO BrowserVisit (profileId, url, title, visits, visitedAt) SELECT '${profileId}', 'about:' || i, '', 1, i FROM n`,
      );
      await open(scene, '<title>Last</title>');
      await until(async () => (await scene.call('visit_list', { query: 'Last' })).visits.length);
      expect(await scene.call('visit_clear', {})).toEqual({ removed: 20_000 });
    },
  },
];
