import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, jest, test } from '@jest/globals';
import { FIXTURE_AGENT, startChat } from '../server/features/agent/testing/chat.ts';
import { isRunning } from '../server/features/process/testing/fixtures.ts';
import { defer, startBerth, until, writeFiles } from '../server/testing/index.ts';
import { startSite } from './testing/clients.ts';
import { loggedErrors } from './testing/log.ts';
import { signalChildren } from './testing/processes.ts';

jest.setTimeout(300_000);

// Each case mostly waits, and has a server of its own, so they run side by side.
const FAULTS = [
  ['killed', 'SIGKILL'],
  ['hung', 'SIGSTOP'],
] as const;

async function startModelServer(port = 0) {
  const child = spawn(process.execPath, ['faults/testing/fixture-model.mjs', String(port)], { env: {} });
  defer(() => child.kill('SIGKILL'));
  return { child, port: Number(String((await once(child.stdout, 'data'))[0])) };
}

async function chatWithModelServer() {
  const berth = await startBerth();
  const server = await startModelServer();
  const baseUrl = `http://127.0.0.1:${server.port}/v1`;
  await berth.call('model_provider_add', { name: 'test', kind: 'openai-compatible', baseUrl });
  await berth.call('settings_set', { key: 'models.hungSeconds', value: 4 });
  return { berth, server, chat: await startChat(berth) };
}

/** Sends a message, and resolves once the reply has begun. */
async function beginTurn({ berth, agentId, entries }, text: string) {
  const ended = berth.attempt('agent_send', { agentId, text, wait: true });
  await until(async () => (await entries('assistant')).some((entry) => entry.text));
  return { ended };
}

describe.each(FAULTS)('when it is %s in mid-call', (_, signal) => {
  test.concurrent('Chromium fails the call with the cause, and the tab comes back for the next', async () => {
    const berth = await startBerth();
    let isCalled = false;
    const url = await startSite((request, response) => {
      isCalled ||= request.url === '/called';
      response.setHeader('content-type', 'text/html').end('<button>Go</button>');
    });
    const { tabId } = await berth.call('browser_open', { url });
    const call = berth.attempt('browser_evaluate', { tabId, expression: "fetch('/called'), new Promise(() => {})" });
    await until(() => isCalled);
    const pids = await signalChildren(berth, /--remote-debugging-pipe/, signal);
    const { error } = await call;
    expect(error.message).toMatch(/Chromium|stopped responding/);
    expect((await berth.call('browser_observe', { tabId }, { timeoutMs: 60_000 })).observation).toContain('"Go"');
    await until(() => !pids.some(isRunning));
    expect(loggedErrors(berth)).toEqual([]);
  });

  test.concurrent.each([
    [
      'the TypeScript compiler',
      /tsserver\.js/,
      'a.ts',
      'export const one: number = 1;',
      'export const one: string = 1;',
    ],
    ['Pyright', /pyright-langserver/, 'a.py', 'one: int = 1', 'one: str = 1'],
  ])('%s is started again, and the call is answered', async (_, command, path, right, wrong) => {
    const berth = await startBerth({ env: { PATH: resolve('node_modules/.bin') + delimiter + process.env.PATH } });
    const { projectId, path: root } = await berth.openProject({ [path]: right });
    const check = () => berth.call('workspace_diagnostics', { projectId, path, waitSeconds: 100 });
    expect(await check()).toMatchObject({ complete: true, diagnostics: [] });
    // Stopped first, so that the call cannot be over before the fault.
    const pids = await signalChildren(berth, command, 'SIGSTOP');
    writeFiles(root, { [path]: wrong });
    const call = check();
    await delay(1000);
    await signalChildren(berth, command, signal);
    expect(await call).toMatchObject({ complete: true, diagnostics: [{ severity: 'error' }] });
    await until(() => !pids.some(isRunning));
    expect(loggedErrors(berth)).toEqual([]);
  });

  test.concurrent('an ACP agent fails the turn with the cause, and takes the next message', async () => {
    const berth = await startBerth();
    const chat = await startChat(berth, {}, { acp: FIXTURE_AGENT });
    const { ended } = await beginTurn(chat, 'wait politely');
    const pids = await signalChildren(berth, /fixture-agent/, signal);
    expect((await ended).error.message).toMatch(/stopped (with SIGKILL|answering).* start it again/);
    expect(pids.filter(isRunning)).toEqual([]);
    expect((await chat.send('say again')).reply).toBe('again');
    expect(loggedErrors(berth)).toEqual([]);
  });

  test.concurrent('the model server fails the turn with the cause, and what it had said is kept', async () => {
    const { berth, server, chat } = await chatWithModelServer();
    const { ended } = await beginTurn(chat, 'Please wait');
    server.child.kill(signal);
    expect((await ended).error.message).toMatch(/^The connection to test was lost|^test has answered nothing for 4 s/);
    expect(await chat.entries('assistant')).toMatchObject([{ text: 'Hello' }]);
    if (signal === 'SIGKILL') await startModelServer(server.port);
    else server.child.kill('SIGCONT');
    expect((await chat.send('Again')).reply).toBe('Hello');
    expect(loggedErrors(berth)).toEqual([]);
  });
});

test.concurrent('an agent and a model that are only slow are waited for', async () => {
  const { berth, chat } = await chatWithModelServer();
  const chats = [chat, await startChat(berth, {}, { acp: FIXTURE_AGENT })];
  const turns = [await beginTurn(chats[0], 'Please wait'), await beginTurn(chats[1], 'wait politely')];
  await delay(85_000);
  for (const { agentId } of chats) await berth.call('agent_stop', { agentId });
  for (const { ended } of turns) expect(await ended).toMatchObject({ content: { stopReason: 'cancelled' } });
});
