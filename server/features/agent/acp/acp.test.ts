import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth, until } from '../../../testing/index.ts';
import { isRunning } from '../../process/testing/fixtures.ts';
import { FIXTURE_AGENT, startChat } from '../testing/chat.ts';
import { recognise } from './presets.ts';

type Chat = Awaited<ReturnType<typeof startChat>>;

const LONG = 'a line of some length\n'.repeat(20_000);
let berth: TestBerth;
let chat: Chat;

const stateOf = async (of: Chat) => JSON.parse((await of.send('state')).reply!);

async function answering(allow: boolean, text: string): Promise<string | undefined> {
  const [{ reply }] = await Promise.all([chat.send(text), berth.answer(allow)]);
  return reply;
}

beforeAll(async () => {
  berth = await startBerth();
  chat = await startChat(
    berth,
    { 'long.txt': LONG },
    { acp: { ...FIXTURE_AGENT, env: { AGENT_KEY: 'dummy-agent-key' } } },
  );
});

test('its plan, thoughts, calls and usage reach the conversation, which is marked as ungoverned', async () => {
  expect(await chat.send('work')).toEqual({ reply: 'Worked.', stopReason: 'end_turn' });
  const { conversation, entries } = await chat.read();
  expect(conversation).toMatchObject({
    acp: { isGoverned: false },
    plan: [{ text: 'Look' }],
    context: { sizeTokens: 100 },
  });
  expect(entries.slice(1, 4)).toMatchObject([
    { kind: 'reasoning' },
    { name: 'Search the web', status: 'done', text: 'Found' },
    { kind: 'assistant' },
  ]);
});

test('files and terminals go through the registry', async () => {
  expect(await chat.send(`read ${join(chat.path, 'long.txt')}`)).toMatchObject({ reply: LONG });
  expect((await chat.send(`read ${join(scratchFolder({ a: '' }), 'a')}`)).reply).toContain('PERMISSION_DENIED');
  const write = `write ${join(chat.path, 'new.txt')}`;
  expect(await answering(false, write)).toContain('PERMISSION_DENIED');
  expect(await answering(false, 'run touch new.txt')).toMatch(/^126 PERMISSION_DENIED/);
  expect(chat.file('new.txt')).toBeNull();
  expect(await answering(true, 'run echo "a  b"; exit 4')).toBe('4 a  b');
  expect(await answering(true, write)).toBe('ok');
  expect((await berth.call('agent_undo', { agentId: chat.agentId })).undone).toEqual(['new.txt']);
});

test("its MCP calls are gated and shown as the conversation's own", async () => {
  const call = JSON.stringify({ name: 'workspace_write_file', arguments: { path: 'mcp.txt', text: 'hello\n' } });
  const [, request] = await Promise.all([chat.send(`mcp ${call}`), berth.answer(true)]);
  expect(request.caller.id).toBe(chat.agentId);
  expect((await chat.entries('tool')).at(-1)).toMatchObject({
    name: 'workspace_write_file',
    status: 'done',
    diff: expect.stringContaining('+hello'),
  });
});

test("only a request that provably names Berth's tool is approved unasked, even in auto mode", async () => {
  const ask = (call: object) => `ask ${JSON.stringify(call)}`;
  await berth.call('agent_update', { agentId: chat.agentId, mode: 'auto' });
  expect((await chat.send(ask({ name: 'mcp__berth__shell_run' }))).reply).toBe('allow_once');
  for (const lookalike of [
    { title: 'berth_shell_run', kind: 'other' },
    { name: 'Bash', title: 'mcp__berth__shell_run' },
    { name: 'mcp__berth__invented' },
    { rawInput: { server: 'berth', tool: 'shell_run' } },
  ]) {
    expect(await answering(false, ask(lookalike))).toBe('reject_once');
  }
  expect(await answering(true, ask({ title: 'Edit', kind: 'edit' }))).toBe('allow_once');
  await berth.call('agent_update', { agentId: chat.agentId, mode: 'readOnly' });
  expect((await chat.send(ask({ title: 'Edit', kind: 'edit' }))).reply).toBe('reject_once');
});

test('Stop cancels the prompt, and ends an agent that ignores that', async () => {
  const { pid } = await stateOf(chat);
  for (const manner of ['politely', 'stubbornly']) {
    expect(isRunning(pid)).toBe(true);
    const turn = chat.send(`wait ${manner}`);
    await until(async () => (await chat.read()).entries.at(-1)!.text === 'Waiting');
    await berth.call('agent_stop', { agentId: chat.agentId });
    expect((await turn).stopReason).toBe('cancelled');
  }
  await until(() => !isRunning(pid));
});

test('a crash shows its stderr without its key, and the next message resumes the session with its choices', async () => {
  await berth.call('agent_choose', { agentId: chat.agentId, option: 'model', value: 'large' });
  await expect(chat.send('crash')).rejects.toThrow(/exit code 3[\s\S]*Out of luck with \[key\]/);
  expect(await stateOf(chat)).toMatchObject({ opened: 'loaded', model: 'large' });
  expect(JSON.stringify(await chat.read())).not.toMatch(/Replayed|dummy-agent-key/);
});

test('an agent signs in, has a token of its own, and is released when idle', async () => {
  const other = await startChat(berth, {}, { acp: { ...FIXTURE_AGENT, env: { NEEDS_SIGN_IN: '1' } } });
  await expect(other.send('state')).rejects.toThrow(/needs you to sign in/);
  expect((await other.read()).conversation.acp!.signIn).toEqual([{ id: 'magic', name: 'Magic link' }]);
  await berth.call('agent_sign_in', { agentId: other.agentId, method: 'magic' });
  const first = await stateOf(chat);
  await berth.call('settings_set', { key: 'agents.idleSeconds', value: 1 });
  const { pid, mcp } = await stateOf(other);
  expect(mcp.headers).not.toEqual(first.mcp.headers);
  await until(() => !isRunning(pid));
  await until(
    async () =>
      (await fetch(mcp.url, { method: 'POST', headers: { authorization: mcp.headers[0].value } })).status === 401,
  );
});

test('an old Node and a missing program are explained', async () => {
  const bin = scratchFolder({ node: '#!/bin/sh\necho v18.1.0\n' });
  chmodSync(join(bin, 'node'), 0o755);
  const old = await startChat(berth, {}, { acp: { preset: 'claude', env: { PATH: bin } } });
  await expect(old.send('Hi')).rejects.toThrow(/needs Node 22 or newer.*v18\.1\.0.*nvm install 22/);
  const missing = await startChat(berth, {}, { acp: { command: join(bin, 'missing') } });
  await expect(missing.send('Hi')).rejects.toThrow(/could not be started/);
});

test("the user's own copy of a known agent is recognised", () => {
  expect(recognise('/usr/bin/opencode', ['acp'])).toBe('opencode');
  expect(recognise('npx', ['-y', '@google/gemini-cli@0.72', '--acp'])).toBe('gemini');
  expect(recognise('node', ['agent.js', '--model', 'gemini'])).toBeUndefined();
});
