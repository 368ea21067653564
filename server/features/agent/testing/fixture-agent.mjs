// An ACP agent on the official SDK. A prompt is a verb and its argument, and the reply is what came of it.
import { existsSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const sessionId = 'session-1';
const state = { pid: process.pid, opened: '', mode: 'careful', model: 'small', mcp: undefined };
let isSignedIn = !process.env.NEEDS_SIGN_IN;
let cancel = () => {};

const select = (id, values) => ({
  type: 'select',
  id,
  name: id,
  category: id,
  currentValue: state[id],
  options: values.map((value) => ({ value, name: value })),
});
const configOptions = () => [select('mode', ['careful', 'bold']), select('model', ['small', 'large'])];

function open({ mcpServers }, how) {
  if (!isSignedIn) throw RequestError.authRequired();
  Object.assign(state, { opened: how, mcp: mcpServers[0] });
  return { sessionId, configOptions: configOptions() };
}

const verbs = {
  say: (_client, text) => text,
  state: () => JSON.stringify(state),
  read: async (client, path) => (await client.request('fs/read_text_file', { sessionId, path })).content,
  write: (client, path) =>
    client.request('fs/write_text_file', { sessionId, path, content: 'written' }).then(() => 'ok'),
  async run(client, command) {
    const { terminalId } = await client.request('terminal/create', { sessionId, command: 'sh', args: ['-c', command] });
    const { exitCode } = await client.request('terminal/wait_for_exit', { sessionId, terminalId });
    return `${exitCode} ${(await client.request('terminal/output', { sessionId, terminalId })).output.trim()}`;
  },
  async mcp(_client, json) {
    const mcp = new Client({ name: 'fixture', version: '1' });
    const headers = Object.fromEntries(state.mcp.headers.map(({ name, value }) => [name, value]));
    await mcp.connect(new StreamableHTTPClientTransport(new URL(state.mcp.url), { requestInit: { headers } }));
    return (await mcp.callTool(JSON.parse(json))).content[0].text;
  },
  /** Gives up on a call, with no word to the server, once there is a file named `enough`. */
  async abandon(client, json) {
    verbs.mcp(client, json).catch(() => {});
    while (!existsSync('enough')) await delay(20);
    return 'Gave up.';
  },
  async ask(client, json) {
    const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }));
    const toolCall = { toolCallId: 'call-1', ...JSON.parse(json) };
    return (await client.request('session/request_permission', { sessionId, toolCall, options })).outcome.optionId;
  },
  async work(client) {
    for (const update of [
      { sessionUpdate: 'plan', entries: [{ content: 'Look', priority: 'high', status: 'completed' }] },
      { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'Hm.' } },
      { sessionUpdate: 'tool_call', toolCallId: 'own', title: 'Search the web', status: 'in_progress' },
      {
        sessionUpdate: 'tool_call_update',
        toolCallId: 'own',
        status: 'completed',
        content: [{ type: 'content', content: { type: 'text', text: 'Found' } }],
      },
      { sessionUpdate: 'usage_update', used: 10, size: 100 },
    ]) {
      await client.notify('session/update', { sessionId, update });
    }
    return 'Worked.';
  },
  async wait(client, manner) {
    await client.notify('session/update', {
      sessionId,
      update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Waiting' } },
    });
    return new Promise((resolve) => {
      if (manner === 'politely') cancel = resolve;
    });
  },
  crash: () =>
    new Promise(() => process.stderr.write(`Out of luck with ${process.env.AGENT_KEY}\n`, () => process.exit(3))),
};

agent({ name: 'fixture' })
  .onRequest('initialize', () => ({
    protocolVersion: 1,
    agentCapabilities: { loadSession: true, mcpCapabilities: { http: true } },
    authMethods: [{ id: 'magic', name: 'Magic link' }],
  }))
  .onRequest('authenticate', () => {
    isSignedIn = true;
  })
  .onRequest('session/new', ({ params }) => open(params, 'new'))
  .onRequest('session/load', async ({ params, client }) => {
    await client.notify('session/update', {
      sessionId,
      update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Replayed' } },
    });
    return open(params, 'loaded');
  })
  .onRequest('session/set_config_option', ({ params }) => {
    state[params.configId] = params.value;
    return { configOptions: configOptions() };
  })
  .onNotification('session/cancel', () => cancel())
  .onRequest('session/prompt', async ({ params, client }) => {
    const [verb, ...words] = params.prompt[0].text.split(' ');
    const text = await Promise.resolve(verbs[verb](client, words.join(' '))).catch((error) => error.message);
    if (text === undefined) return { stopReason: 'cancelled' };
    await client.notify('session/update', {
      sessionId,
      update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } },
    });
    return { stopReason: 'end_turn' };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
