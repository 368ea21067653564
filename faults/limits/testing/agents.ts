import { FIXTURE_AGENT } from '../../../server/features/agent/testing/chat.ts';
import { FIXTURE_SERVER } from '../../../server/features/connector/testing/index.ts';
import { pluginFiles } from '../../../server/features/plugin/testing/index.ts';
import type { ToolResult } from '../../../server/protocol/result.ts';
import { TestRepository } from '../../../server/testing/git.ts';
import { scratchFolder, until } from '../../../server/testing/index.ts';
import { startSite } from '../../testing/clients.ts';
import { counts, cuts, givesUp, MIB, refuses, type Scene, type Trial, text, times } from './trial.ts';

const MODEL = 'test/scripted';
const NEVER = new Promise(() => {});
const MUTE = { command: 'sleep', args: ['600'] };

/** Sends one message in a new conversation. */
async function ask(
  { call, attempt, projectId }: Scene,
  args: object,
  options: object = { model: MODEL },
): Promise<ToolResult> {
  const { agentId } = await call('agent_create', { projectId, mode: 'auto', ...options });
  return attempt('agent_send', { agentId, text: 'Go', wait: true, ...args });
}

const replyOf = (result: ToolResult): string =>
  result.ok ? (result.content as { reply: string }).reply : result.error.message;
const runsOf = (letter: string, within = ''): number =>
  within.match(new RegExp(`${letter}{9,}`, 'g'))?.join('').length ?? 0;

async function post(scene: Scene, path: string, token: string, body: object): Promise<ToolResult> {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const response = await fetch(scene.berth.instance.url + path, {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
  });
  const message = (await response.text()).slice(0, 300);
  const code = [400, 413].includes(response.status) ? 'LIMIT_EXCEEDED' : 'TOOL_FAILED';
  return response.ok ? { ok: true, content: {} } : { ok: false, error: { code, message } };
}

const proxy = async (scene: Scene, path: string, body: object): Promise<ToolResult> =>
  post(scene, `/v1/${path}`, (await scene.call('proxy_key_create', { name: `Key ${Math.random()}` })).key, {
    model: MODEL,
    ...body,
  });

const AGENTS: Trial[] = [
  refuses('agents: A message, and a reply', 1_000_000, (scene, size) => ask(scene, { text: text(size) })),
  cuts('agents: A message, and a reply', 1_000_000, async (scene, size) => {
    scene.model.script({ text: Array(size / 10_000).fill('x'.repeat(10_000)) });
    return replyOf(await ask(scene, {})).length;
  }),
  refuses('agents: Attachments', 20, (scene, count) =>
    ask(scene, { attachments: times(count, () => ({ kind: 'text', label: 'a', text: 'a' })) }),
  ),
  refuses('agents: Attachments', 5 * MIB, (scene, size) =>
    ask(scene, { attachments: [{ kind: 'upload', label: 'a.txt', data: btoa(text(size)) }] }),
  ),
  cuts('agents: Attachments', 120_000, async (scene, size) => {
    await ask(scene, { attachments: [{ kind: 'text', label: 'a', text: 'z'.repeat(size) }] });
    return runsOf('z', scene.model.heard.at(-1)?.raw);
  }),
  counts('agents: Queued messages', 20, async ({ call, attempt, model, projectId }, index) => {
    if (index === 0) {
      model.script({ text: 'Wait', hold: NEVER });
      await call('agent_send', { ...(await call('agent_create', { projectId, model: MODEL })), text: 'Go' });
    }
    return attempt('agent_send', {
      agentId: (await call('agent_list', { projectId })).conversations[0].agentId,
      text: 'More',
    });
  }),
  cuts("agents: A tool's result", 60_000, async (scene, size) => {
    scene.write({ 'a.txt': `${'z'.repeat(4850)}\n`.repeat(Math.ceil(size / 4850)) });
    scene.model.script({ calls: [['workspace_read_file', { path: 'a.txt' }]] });
    await ask(scene, {});
    return runsOf('z', scene.model.heard.at(-1)?.raw);
  }),
  counts('agents: Conversations', 2000, ({ attempt, projectId }) =>
    attempt('agent_create', { projectId, model: MODEL }),
  ),
  givesUp('acp: Time to answer `initialize`', 90, async (scene) => () => ask(scene, {}, { acp: MUTE })),
  cuts(
    'acp: Kept stderr',
    4000,
    async (scene, size) =>
      runsOf(
        'z',
        replyOf(
          await ask(scene, {}, { acp: { command: 'sh', args: ['-c', `head -c ${size} /dev/zero | tr '\\0' z >&2`] } }),
        ),
      ),
    1000,
  ),
  cuts("acp: A terminal's output", 1_000_000, async (scene, size) =>
    runsOf(
      'z',
      replyOf(await ask(scene, { text: `run head -c ${size} /dev/zero | tr '\\0' z` }, { acp: FIXTURE_AGENT })),
    ),
  ),
  refuses('attempts: Attempts', 8, ({ attempt, projectId, root }, count) => {
    new TestRepository(root).git('init', '--quiet');
    return attempt('agent_attempts_run', { projectId, text: 'Go', models: Array(count).fill(MODEL), wait: true });
  }),
];

const MODELS: Trial[] = [
  cuts('models: Retries', 4, async ({ attempt, model }, count) => {
    model.script(...times(count, () => ({ failure: { status: 429, headers: { 'retry-after-ms': '1' } } })));
    await attempt('model_complete', { model: MODEL, prompt: 'Go' });
    return model.heard.length - 1;
  }),
  givesUp('models: Listing models', 5, async ({ call }) => {
    await call('model_provider_add', { name: 'mute', kind: 'openai-compatible', baseUrl: await startSite(() => {}) });
    return () => call('model_list', {});
  }),
  refuses('models: `model_complete`', 4_000_000, ({ attempt }, size) =>
    attempt('model_complete', { model: MODEL, prompt: text(size) }),
  ),
  counts(
    'policies: Policies',
    200,
    ({ attempt }, index) =>
      attempt('policy_create', { rule: { kind: 'pattern', pattern: `p${index}` }, action: 'warn' }),
    1,
  ),
  refuses(
    'policies: One request to the proxy',
    96 * MIB,
    (scene, size) =>
      proxy(scene, 'chat/completions', { messages: [{ role: 'user', content: 'Go' }], user: 'x'.repeat(size) }),
    3,
  ),
  refuses('policies: Inputs in one embeddings request', 2048, (scene, count) =>
    proxy(scene, 'embeddings', { input: Array(count).fill('one') }),
  ),
  refuses(
    'scripts: One request over tRPC or the socket',
    96 * MIB,
    (scene, size) =>
      post(scene, '/api/trpc/tool_call', scene.berth.instance.token, {
        toolName: 'app_health',
        padding: 'x'.repeat(size),
      }),
    3,
  ),
  refuses('scripts: Calls in one tRPC batch', 100, (scene, count) =>
    post(scene, `/api/trpc/${Array(count).fill('app_health')}?batch=1`, scene.berth.instance.token, {}),
  ),
  refuses('mcp: One MCP message', 16 * MIB, async (scene, size) =>
    post(scene, '/mcp', (await scene.berth.delegate(scene.projectId)).token, {
      jsonrpc: '2.0',
      id: 1,
      method: 'ping',
      params: { _meta: { padding: 'x'.repeat(size) } },
    }),
  ),
];

const KNOWLEDGE: Trial[] = [
  cuts('knowledge: An indexed text file', 2 * MIB, async ({ berth, call }, size) => {
    const { projectId } = await berth.openProject({ 'a.txt': `needle\n${text(size)}` });
    const search = (): Promise<{ hits: unknown[]; indexing: boolean }> =>
      call('knowledge_search', { projectId, query: 'needle' });
    await until(async () => !(await search()).indexing, 200_000);
    return (await search()).hits.length ? size : 0;
  }),
  refuses(
    'knowledge: A document',
    10_000_000,
    ({ attempt, projectId }, size) =>
      attempt('knowledge_add', { projectId, file: `${scratchFolder({ 'a.txt': text(size) })}/a.txt` }),
    4,
  ),
  refuses('knowledge: A query', 2000, ({ attempt, projectId }, size) =>
    attempt('knowledge_search', { projectId, query: text(size) }),
  ),
  counts('knowledge: Facts', 5000, ({ attempt, projectId }, index) =>
    attempt('memory_add', { projectId, kind: 'entity', subject: `thing ${index}`, relation: 'is', object: 'here' }),
  ),
];

const EXTENSIONS: Trial[] = [
  counts('connectors: Your own tools', 100, ({ attempt }, index) =>
    attempt('connector_tool_save', { name: `tool${index}`, description: 'Does it', command: 'true' }),
  ),
  givesUp(
    "connectors: A server's start",
    120,
    async ({ attempt }) =>
      () =>
        attempt('connector_add', { name: 'mute', ...MUTE }),
  ),
  refuses('connectors: Their output', 5 * MIB, async ({ call, attempt }, size) => {
    await call('connector_tool_save', { name: 'get', description: 'Gets it', url: await startSite(text(size)) });
    return attempt((await call('app_tools', {})).tools.findLast(({ name }) => name.endsWith('_get'))?.name ?? '');
  }),
  counts('connectors: Connectors', 50, async ({ call, attempt }, index) => {
    const added = await attempt('connector_add', { name: `server${index}`, ...FIXTURE_SERVER });
    if (added.ok) await call('connector_switch', { name: `server${index}`, on: false });
    return added;
  }),
  refuses("plugins: A plugin's palette commands", 20, ({ attempt }, count) =>
    attempt('plugin_install', {
      source: scratchFolder(pluginFiles({ commands: times(count, (index) => ({ id: `c${index}`, title: 'Do' })) })),
    }),
  ),
  refuses('plugins: A path in a plugin', 20, ({ attempt }, depth) =>
    attempt('plugin_install', { source: scratchFolder(pluginFiles({}, { [`${'a/'.repeat(depth - 1)}b`]: '' })) }),
  ),
];

export const AGENT_TRIALS = [...AGENTS, ...MODELS, ...KNOWLEDGE, ...EXTENSIONS];
