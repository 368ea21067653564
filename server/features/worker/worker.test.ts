import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until } from '../../testing/index.ts';
import { startChat } from '../agent/testing/chat.ts';
import { addModel, type Heard, type Reply, type ScriptedModel } from '../model/testing/index.ts';

let berth: TestBerth;
let model: ScriptedModel;
beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
  await berth.call('settings_set', { key: 'agents.workerMemoryMiB', value: 1 });
});

type Chat = Awaited<ReturnType<typeof startChat>>;
type Line = string | Reply | (() => Promise<string | Reply>);

const NEVER: Reply = { text: 'Thinking', hold: new Promise(() => {}) };
const WRITE = ['workspace_write_file'];
const write = (path: string): Reply => ({ calls: [['workspace_write_file', { path, text: path }]] });
const taskOf = ({ body }: Heard) => /task:(\w+)/.exec(JSON.stringify(body.messages[1]))?.[1] ?? 'parent';
const heardBy = (id: string) => model.heard.filter((heard) => taskOf(heard) === id);
const stepsOf = async (chat: Chat) => (await chat.entries('tool')).findLast(({ workers }) => workers)?.workers ?? [];
const statusesOf = async (chat: Chat) => (await stepsOf(chat)).map(({ status }) => status).join();
const report = () =>
  heardBy('parent')
    .at(-1)!
    .body.messages.findLast(({ role }) => role === 'tool')!.content;

/** The parent hands out these steps, and each worker says its own lines. */
function plan(steps: Record<string, { says: Line[] } & Record<string, unknown>>): void {
  const input = {
    steps: Object.entries(steps).map(([id, { says: _, ...step }]) => ({ id, task: `task:${id}`, ...step })),
  };
  model.script({ calls: [['run_workers', input]] });
  model.otherwise = (heard) => {
    const line = steps[taskOf(heard)]?.says.shift() ?? 'Finished.';
    return typeof line === 'function' ? line() : line;
  };
}

test('independent steps run together, and their reports reach the next step and the parent with sources', async () => {
  await berth.call('settings_set', { key: 'agents.workerModel', value: 'test/small' });
  const chat = await startChat(berth, { 'a.txt': 'apples' }, { mode: 'auto' });
  const together = async () => {
    await until(() => heardBy('a').length > 0 && heardBy('b').length > 0);
    return { calls: [['workspace_read_file', { path: 'a.txt' }]] } as Reply;
  };
  plan({
    a: { says: [together, 'Found apples.'], cheap: true },
    b: { says: [together, 'Found pears.'] },
    c: { says: [write('out.txt'), 'Wrote it.'], after: ['a', 'b'], tools: WRITE },
  });
  await chat.send('A private remark');
  expect(await statusesOf(chat)).toBe('done,done,done');
  expect(['a', 'b'].map((id) => heardBy(id)[0]!.body.model)).toEqual(['small', 'scripted']);
  expect(heardBy('a')[0]!.raw).not.toMatch(/private remark|run_workers|workspace_write_file/);
  expect(heardBy('c')[0]!.raw).toMatch(/Found apples.*Found pears/);
  expect(report()).toContain('Found apples.\nSources: workspace_read_file a.txt');
  expect(report()).toContain('Changed: out.txt (added)');
  expect((await chat.entries('turn'))[0]!.files).toMatchObject([{ path: 'out.txt', author: 'agent' }]);
});

test('a worker that fails or runs out of steps is reported, and what needs it is skipped', async () => {
  const chat = await startChat(berth);
  plan({
    a: { says: [{ failure: { status: 400, message: 'No such luck' } }] },
    b: { says: [], after: ['a'] },
    c: { says: [write('no.txt')], stepLimit: 1 },
    d: { says: ['Fine.'] },
  });
  await chat.send('Go');
  expect(await statusesOf(chat)).toBe('failed,skipped,failed,done');
  expect(report()).toMatch(
    /Not finished: a, b, c.*No such luck.*step limit.*Calls that failed: workspace_write_file no.txt/s,
  );
  expect([heardBy('b'), chat.file('no.txt')]).toEqual([[], null]);
});

test.each([
  [{ tools: ['shell_run'] }, 'cannot be given shell_run'],
  [{ tools: ['settings_set'] }, 'cannot be given settings_set'],
  [{ after: ['a'] }, 'must be listed before it'],
])('a plan with %j starts no worker', async (step, message) => {
  const chat = await startChat(berth, {}, { mode: 'auto', allowedTools: ['run_workers', ...WRITE] });
  plan({ a: { says: [], ...step } });
  await chat.send('Go');
  expect(report()).toContain(message);
  expect(heardBy('a')).toEqual([]);
});

test("a worker asks as its parent would, and what it is granted is the parent's", async () => {
  const chat = await startChat(berth, {}, { mode: 'ask' });
  plan({ a: { says: [write('x.txt')], tools: WRITE }, b: { says: [write('x.txt')], tools: WRITE, after: ['a'] } });
  const sending = chat.send('Go');
  await berth.nextRequest();
  await until(async () => (await chat.read()).conversation.waitsFor?.includes('x.txt'));
  await berth.answer(true, 'conversation');
  await sending;
  model.script({ calls: [['workspace_read_file', { path: 'x.txt' }]] }, write('x.txt'));
  await chat.send('Now you');
  expect((await chat.entries('tool')).at(-1)).toMatchObject({ name: 'workspace_write_file', status: 'done' });
});

test('writers take turns while a reader runs, and Stop ends them all', async () => {
  const chat = await startChat(berth, {}, { mode: 'auto' });
  plan({ a: { says: [NEVER], tools: WRITE }, b: { says: [], tools: ['shell_run'] }, c: { says: [NEVER] } });
  const sending = chat.send('Go');
  await until(() => model.heard.length === 3);
  expect(await statusesOf(chat)).toBe('running,waiting,running');
  expect((await stepsOf(chat))[1]!.note).toBe('Waiting for the worker “a” to finish changing files');
  await berth.call('agent_stop', { agentId: chat.agentId });
  expect((await sending).stopReason).toBe('cancelled');
  expect(await statusesOf(chat)).toBe('stopped,stopped,stopped');
  await until(() => model.heard.slice(1).every(({ wasAbandoned }) => wasAbandoned));
  expect(heardBy('b')).toEqual([]);
});

test.each([
  ['agents.maxWorkers', 1, 4, 'As many workers as allowed are running'],
  ['agents.workerMemoryMiB', 2 ** 30, 1, 'Memory is low'],
])('with %s at %d, one worker runs at a time', async (key, value, usual, note) => {
  await berth.call('settings_set', { key, value });
  const chat = await startChat(berth);
  const whenOtherWaits = () => until(async () => (await stepsOf(chat))[1]?.note === note).then(() => 'Done.');
  plan({ a: { says: [whenOtherWaits] }, b: { says: [] } });
  await chat.send('Go');
  expect(await statusesOf(chat)).toBe('done,done');
  await berth.call('settings_set', { key, value: usual });
});

test('after a crash no worker runs on, and the parent has the reports that were finished', async () => {
  const chat = await startChat(berth);
  plan({ a: { says: ['Found apples.'] }, b: { says: [NEVER], after: ['a'] } });
  await berth.call('agent_send', { agentId: chat.agentId, text: 'Go' });
  await until(() => heardBy('b').length === 1);
  berth = chat.berth = await berth.restart('SIGKILL');
  await until(async () => (await berth.call('agent_overview', {})).agents.every(({ state }) => state === 'done'));
  expect(report()).toMatch(/outcome is unknown.*Found apples/s);
  expect(heardBy('b')).toHaveLength(1);
});
