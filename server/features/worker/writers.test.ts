import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until } from '../../testing/index.ts';
import { FIXTURE_AGENT, startChat } from '../agent/testing/chat.ts';
import { addModel, type Reply, type ScriptedModel } from '../model/testing/index.ts';

let berth: TestBerth;
let model: ScriptedModel;
/** What each agent says, by the name in its first message. */
const lines: Record<string, (string | Reply)[]> = {};

beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
  model.otherwise = ({ body }) => lines[/I am (\w+)/.exec(JSON.stringify(body.messages[1]))![1]!]?.shift() ?? 'Done.';
  await berth.call('settings_set', { key: 'agents.workerMemoryMiB', value: 1 });
});

const NEVER: Reply = { text: 'Thinking', hold: new Promise(() => {}) };
const write = (path: string): Reply => ({ calls: [['workspace_write_file', { path, text: path }]] });
const handOut = (id: string): Reply => ({
  calls: [['run_workers', { steps: [{ id, task: `I am ${id}`, tools: ['workspace_write_file'] }] }]],
});
const exists = async (projectId: string, path: string) =>
  (await berth.attempt('workspace_read_file', { projectId, path })).ok;

async function start(projectId: string, title: string, says: (string | Reply)[], acp?: typeof FIXTURE_AGENT) {
  lines[title] = says;
  const engine = acp ? { acp } : { model: 'test/scripted' };
  const { agentId } = await berth.call('agent_create', { projectId, title, mode: 'auto', ...engine });
  const activity = async () =>
    (await berth.call('agent_overview', {})).agents.find((each) => each.agentId === agentId)?.activity;
  return {
    agentId,
    activity,
    ending: berth.call('agent_send', { agentId, text: acp ? 'work' : `I am ${title}`, wait: true }),
    waitsFor: (name: string) => until(async () => (await activity())?.includes(`“${name}”`)),
    stop: () => berth.call('agent_stop', { agentId }),
  };
}

async function startHolder(projectId: string, ...then: Reply[]) {
  const holder = await start(projectId, 'holder', [write('held.txt'), ...then]);
  await until(() => exists(projectId, 'held.txt'));
  return holder;
}

test('a second writer waits and says for whom, while readers, the user and MCP clients go on', async () => {
  const { projectId } = await berth.openProject();
  const holder = await startHolder(projectId, NEVER);
  const second = await start(projectId, 'second', [write('second.txt')]);
  await second.waitsFor('holder');
  const third = await start(projectId, 'third', [write('third.txt')]);
  await third.waitsFor('holder');
  const reader = await start(projectId, 'reader', [{ calls: [['workspace_read_file', { path: 'held.txt' }]] }]);
  await reader.ending;
  await berth.call('workspace_write_file', { projectId, path: 'user.txt', text: '' });
  await (await berth.delegate(projectId, 'auto')).call('workspace_write_file', { path: 'client.txt', text: '' });
  expect(await exists(projectId, 'second.txt')).toBe(false);

  await third.stop();
  expect([(await third.ending).stopReason, await third.activity()]).toEqual(['cancelled', null]);
  const { entries } = await berth.call('agent_read', { agentId: third.agentId });
  expect(entries.find(({ kind }) => kind === 'tool')).toMatchObject({ status: 'failed' });
  await holder.stop();
  expect((await second.ending).stopReason).toBe('end_turn');
  expect([await exists(projectId, 'second.txt'), await exists(projectId, 'third.txt')]).toEqual([true, false]);
});

test('an ACP agent waits, and so does an agent in a folder within, but not one in another project', async () => {
  const { projectId, path } = await berth.openProject();
  mkdirSync(join(path, 'inner'));
  const inner = await berth.call('project_open', { path: join(path, 'inner') });
  const holder = await startHolder(projectId, NEVER);
  const waiters = [
    await start(projectId, 'acp', [], FIXTURE_AGENT),
    await start(inner.projectId, 'inner', [write('a')]),
  ];
  for (const waiter of waiters) await waiter.waitsFor('holder');
  await (await start((await berth.openProject()).projectId, 'apart', [write('a')])).ending;
  await holder.stop();
  for (const { ending } of waiters) expect((await ending).stopReason).toBe('end_turn');
});

test("a parent that has written gets its worker's report, though another plan waits for the only slot", async () => {
  await berth.call('settings_set', { key: 'agents.maxWorkers', value: 1 });
  const { projectId } = await berth.openProject();
  let goOn = () => {};
  const hold = new Promise<void>((resolve) => (goOn = resolve));
  Object.assign(lines, { own: [write('own.txt')], foreign: [write('foreign.txt')] });
  const holder = await startHolder(projectId, { ...handOut('own'), hold }, write('last.txt'));
  const other = await start(projectId, 'other', [handOut('foreign')]);
  await other.waitsFor('holder');
  goOn();
  await Promise.all([holder.ending, other.ending]);
  for (const path of ['own.txt', 'last.txt', 'foreign.txt']) expect(await exists(projectId, path)).toBe(true);
});

test('an agent that waits for an answer frees the worktree', async () => {
  const { projectId } = await berth.openProject();
  await startHolder(projectId, { calls: [['ask_user', { question: 'Go on?' }]] });
  await (await start(projectId, 'second', [write('second.txt')])).ending;
  expect(await exists(projectId, 'second.txt')).toBe(true);
});

test('a write that waited is held to the mode that the agent has by then', async () => {
  const { projectId } = await berth.openProject();
  const holder = await startHolder(projectId, NEVER);
  const second = await start(projectId, 'second', [write('second.txt')]);
  await second.waitsFor('holder');
  await berth.call('agent_update', { agentId: second.agentId, mode: 'readOnly' });
  await holder.stop();
  await second.ending;
  expect(await exists(projectId, 'second.txt')).toBe(false);
});

test('a write that a governed ACP agent has given up waiting for ends with its turn', async () => {
  const chat = await startChat(berth, {}, { mode: 'auto', acp: { ...FIXTURE_AGENT, preset: 'opencode' } });
  const { projectId } = chat;
  const holder = await startHolder(projectId, NEVER);
  const call = { name: 'workspace_write_file', arguments: { path: 'late.txt', text: '' } };
  const ending = chat.send(`abandon ${JSON.stringify(call)}`);
  await until(async () => (await chat.read()).conversation.activity?.includes('“holder”'));
  await berth.call('workspace_write_file', { projectId, path: 'enough', text: '' });
  expect((await ending).reply).toBe('Gave up.');
  await holder.stop();
  await (await start(projectId, 'next', [write('next.txt')])).ending;
  expect(chat.file('late.txt')).toBeNull();
  expect(await chat.entries('tool')).toMatchObject([{ status: 'failed' }]);
});

test('an agent that waited in a project which is then forgotten keeps nobody out', async () => {
  const { projectId, path } = await berth.openProject({ 'inner/a': '' });
  const inner = await berth.call('project_open', { path: join(path, 'inner') });
  const holder = await startHolder(projectId, NEVER);
  const lost = await start(inner.projectId, 'lost', [write('b')]);
  lost.ending.catch(() => {});
  await lost.waitsFor('holder');
  await berth.call('space_close', { spaceId: inner.spaceId });
  await berth.call('project_forget', { projectId: inner.projectId });
  await holder.stop();
  void (await start(projectId, 'next', [write('next.txt')])).ending.catch(() => {});
  await until(() => exists(projectId, 'next.txt'));
});
