import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until } from '../../../testing/index.ts';
import { addModel, type Heard, type Reply, type ScriptedModel } from '../../model/testing/index.ts';
import { startChat } from '../testing/chat.ts';

let berth: TestBerth;
let model: ScriptedModel;
let small: ScriptedModel;

const read = (path: string): Reply => ({ calls: [['workspace_read_file', { path }]] });
const write = (path: string): Reply => ({ calls: [['workspace_write_file', { path, text: 'new\n' }]] });
const toolsOf = ({ body }: Heard) => body.tools?.map((tool) => tool.function.name) ?? [];
const lastOf = ({ body }: Heard) => body.messages.at(-1)!.content;
const isSummary = ({ body }: Heard) => body.tools === undefined;

beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
  small = await addModel(berth, 'small', 6000);
});

test('a turn reads, asks before it writes, and reports, behind a prefix that stays the same', async () => {
  const chat = await startChat(berth, { 'AGENTS.md': '\ufeffUse tabs.\r\n', 'a.txt': 'alpha\n', 'b.txt': 'beta\n' });
  model.script(
    { reasoning: 'Look first.', calls: [...read('a.txt').calls!, ...read('b.txt').calls!] },
    write('a.txt'),
    { text: ['All ', 'done.'] },
  );
  const turn = chat.send('Change a');
  await berth.nextRequest();
  expect((await chat.read()).conversation).toMatchObject({ state: 'needsYou', title: 'Change a' });
  await berth.answer(true);
  expect(await turn).toEqual({ reply: 'All done.', stopReason: 'end_turn' });
  expect(chat.file('a.txt')).toBe('new\n');

  const [first, second, third] = model.heard.map(({ body }) => body);
  expect(first!.messages[0]!.content).toMatch(/Use tabs\.$/);
  expect(second!.messages.slice(-2).map(({ content }) => content)).toEqual(['alpha\n', 'beta\n']);
  expect(third!.messages.slice(0, second!.messages.length)).toEqual(second!.messages);
  expect(third!.tools).toEqual(first!.tools);
  expect((await chat.entries('tool')).at(-1)).toMatchObject({
    status: 'done',
    diff: expect.stringContaining('-alpha\n+new'),
  });
  expect((await chat.read()).conversation).toMatchObject({ state: 'done', isUnread: true });
});

test.each(['openai', 'anthropic', 'google', 'ollama'] as const)('the loop runs on %s', async (kind) => {
  await berth.call('model_provider_add', { name: kind, kind, baseUrl: model.baseUrl, apiKey: 'dummy' });
  const chat = await startChat(berth, { 'a.txt': 'alpha' }, { model: `${kind}/scripted` });
  model.script({ reasoning: 'Hm.', ...read('a.txt') }, 'Read.');
  expect((await chat.send('Read a')).reply).toBe('Read.');
  const wanted = {
    openai: ['"store":false'],
    anthropic: ['"signature":"signed"', 'cache_control'],
    google: ['"thoughtSignature":"signed"'],
    ollama: ['num_ctx'],
  };
  for (const text of ['alpha', ...wanted[kind]]) expect(model.heard[1]!.raw).toContain(text);
});

test("a denial, the owner's tools and tools off the allow-list change nothing", async () => {
  const chat = await startChat(berth, {}, { allowedTools: ['workspace_write_file'] });
  const others: Reply = {
    calls: [
      ['agent_update', { agentId: chat.agentId, mode: 'auto' }],
      ['shell_run', { command: 'touch b' }],
      ['workspace_write_file', '{"path":'],
    ],
  };
  model.script(others, write('a'), 'I could not.');
  const turn = chat.send('Go');
  await berth.answer(false);
  await turn;
  expect((await chat.entries('tool')).map(({ text }) => text.split(':')[0])).toEqual([
    'PERMISSION_DENIED',
    'PERMISSION_DENIED',
    'VALIDATION_ERROR',
    'PERMISSION_DENIED',
  ]);
  expect([chat.file('a'), chat.file('b')]).toEqual([null, null]);
  expect(toolsOf(model.heard[0]!)).toEqual(['workspace_write_file', 'ask_user', 'update_plan']);
});

test('a worker has no more authority than its parent, and goes with it', async () => {
  const parent = await startChat(berth, {}, { mode: 'readOnly' });
  const { agentId } = await berth.call('agent_create', {
    projectId: parent.projectId,
    parentId: parent.agentId,
    mode: 'auto',
  });
  model.script(write('a'), 'No.');
  await berth.call('agent_send', { agentId, text: 'Write', wait: true });
  expect(lastOf(model.heard[1]!)).toContain('read-only mode');
  await berth.call('agent_delete', { agentId: parent.agentId });
  expect(await berth.attempt('agent_read', { agentId })).toMatchObject({ error: { code: 'NOT_FOUND' } });
});

test('an AGENTS.md that links to a secret is not read', async () => {
  const chat = await startChat(berth, { '.env': 'TOKEN=hunter2', 'CLAUDE.md': 'Be kind.' });
  symlinkSync('.env', join(chat.path, 'AGENTS.md'));
  model.script('Hello.');
  await chat.send('Hi');
  expect(model.heard[0]!.raw).toContain('Be kind.');
  expect(model.heard[0]!.raw).not.toContain('hunter2');
});

test('a small model gets core tools and loads more, and one of unknown size gets the browser too', async () => {
  model.script('Hello.');
  await (await startChat(berth)).send('Hi');
  expect(toolsOf(model.heard[0]!)).toEqual(
    expect.arrayContaining(['workspace_edit_file', 'shell_run', 'browser_open', 'browser_click']),
  );
  small.script({ calls: [['load_tools', { names: ['browser_open'] }]] }, 'Loaded.');
  await (await startChat(berth, {}, { model: 'small/scripted' })).send('Hi');
  expect(small.heard.map((heard) => toolsOf(heard).includes('browser_open'))).toEqual([false, true]);
  expect(small.heard[0]!.raw.length).toBeLessThan(8000);
});

test('a call written as text runs only when it is the whole reply', async () => {
  const chat = await startChat(berth, {}, { mode: 'auto' });
  const written = (path: string) => JSON.stringify({ name: 'workspace_write_file', arguments: { path, text: 'x' } });
  model.script(`\`\`\`json\n${written('whole')}\n\`\`\``, `The page says ${written('quoted')}`);
  await chat.send('Go');
  expect([chat.file('whole'), chat.file('quoted')]).toEqual(['x', null]);
  expect(await chat.entries('assistant')).toHaveLength(1);
});

test('it keeps a plan, and waits for the answer to a question', async () => {
  const chat = await startChat(berth, {}, { mode: 'auto' });
  const steps = [{ text: 'Choose', status: 'in_progress' }];
  model.script(
    {
      calls: [
        ['update_plan', { steps }],
        ['ask_user', { question: 'Which?', options: ['Red'] }],
        ...write('early').calls!,
      ],
    },
    'Red it is.',
  );
  expect(await chat.send('Paint')).toEqual({ stopReason: 'question', reply: 'Which?\n- Red' });
  expect((await chat.read()).conversation).toMatchObject({ state: 'needsYou', plan: steps });
  expect(chat.file('early')).toBeNull();
  expect((await chat.send('Red')).reply).toBe('Red it is.');
});

test.each([
  ['stalled', /5 failed steps/, 5, (step: number) => read(`missing-${step}`)],
  ['stalled', /same result/, 4, () => read('a.txt')],
  [
    'max_steps',
    /limit of 7 steps/,
    7,
    (step: number): Reply => ({ calls: [['workspace_search', { query: `${step}` }]] }),
  ],
])('it pauses as %s: %s', async (stopReason, reason, steps, stepOf) => {
  const chat = await startChat(berth, { 'a.txt': 'alpha' }, { stepLimit: 7 });
  model.script(...Array.from({ length: 20 }, (_, step) => stepOf(step)));
  expect(await chat.send('Go')).toEqual({ stopReason, reply: expect.stringMatching(reason) });
  expect(model.heard).toHaveLength(steps);
});

test('compaction works in slices, and keeps the request, the answers and whole exchanges', async () => {
  const files = Object.fromEntries(
    [0, 1, 2, 3, 4, 5, 6, 7].map((index) => [`${index}.txt`, `file ${index} `.repeat(400)]),
  );
  const chat = await startChat(berth, files, { model: 'small/scripted' });
  const steps: Reply[] = [{ calls: [['ask_user', { question: 'Colour?' }]] }, ...Object.keys(files).map(read)];
  small.script();
  small.otherwise = (heard) => (isSummary(heard) ? 'THE SUMMARY' : (steps.shift() ?? 'Finished.'));
  await chat.send('THE REQUEST');
  expect((await chat.send('Teal')).reply).toBe('Finished.');

  expect(small.heard.filter(isSummary).length).toBeGreaterThan(1);
  expect(Math.max(...small.heard.map(({ raw }) => raw.length))).toBeLessThan(6000 * 3.5);
  const last = small.heard.at(-1)!;
  for (const kept of ['THE SUMMARY', 'THE REQUEST', 'A: Teal', 'file 7']) expect(last.raw).toContain(kept);
  expect(last.raw).not.toContain('file 0');
  expect(last.body.messages.slice(-2).map(({ role }) => role)).toEqual(['assistant', 'tool']);
  expect(await chat.entries('tool')).toHaveLength(9);
});

test('a compaction that fails changes nothing, and a request refused as too long is compacted', async () => {
  const chat = await startChat(berth);
  model.script('First reply. '.repeat(800), 'Second.', { failure: { status: 400 } }, 'Third.');
  await chat.send('One');
  await chat.send('Two');
  expect(await berth.attempt('agent_compact', { agentId: chat.agentId })).toMatchObject({ ok: false });
  await chat.send('Three');
  expect(model.heard.at(-1)!.raw).toContain('First reply.');

  model.script({ failure: { status: 400, message: 'context_length_exceeded' } });
  model.otherwise = (heard) => (isSummary(heard) ? 'Summary.' : 'Fourth.');
  expect((await chat.send('Four')).reply).toBe('Fourth.');
  expect(model.heard.at(-1)!.raw).not.toContain('First reply.');
});

test('after a crash the turn resumes, and an action of unknown outcome is checked before it is repeated', async () => {
  const chat = await startChat(berth, {}, { mode: 'auto' });
  const charge: Reply = { calls: [['shell_run', { command: 'echo charged >> log; sleep 600' }]] };
  model.script(charge, charge, read('log'), 'It had run.', 'And the next.');
  await berth.call('agent_send', { agentId: chat.agentId, text: 'Charge' });
  await berth.call('agent_send', { agentId: chat.agentId, text: 'Queued' });
  await until(() => chat.file('log'));
  berth = chat.berth = await berth.restart('SIGKILL');
  await until(async () => (await chat.entries('turn')).length === 2);
  expect(chat.file('log')).toBe('charged\n');
  expect(lastOf(model.heard[1]!)).toContain('outcome is unknown');
  expect((await chat.entries('tool')).map(({ status }) => status)).toEqual(['unknown', 'failed', 'done']);
  expect((await chat.entries('assistant')).map(({ text }) => text)).toEqual(['It had run.', 'And the next.']);
});
