import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until, writeFiles } from '../../../testing/index.ts';
import { addModel, type Reply, type ScriptedModel } from '../../model/testing/index.ts';
import { startChat } from '../testing/chat.ts';

let berth: TestBerth;
let model: ScriptedModel;

const write = (path: string): Reply => ({ calls: [['workspace_write_file', { path, text: 'x' }]] });
const ask = (question: string, ...options: string[]): Reply => ({ calls: [['ask_user', { question, options }]] });

beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
  await berth.call('settings_set', { key: 'models.default', value: 'test/scripted' });
});

test("the answer continues the turn after a crash, with one checkpoint and one review that leaves out the user's edits", async () => {
  const chat = await startChat(berth, { 'mine.txt': '0' }, { mode: 'auto' });
  const { agentId, projectId } = chat;
  const save = (text: string) => berth.call('workspace_write_file', { projectId, path: 'mine.txt', text });
  model.script(
    write('before'),
    ask('Which?'),
    { calls: [['shell_run', { command: 'true' }]] },
    write('after'),
    'Done.',
  );
  expect(await chat.send('Go')).toEqual({ stopReason: 'question', reply: 'Which?' });

  berth = chat.berth = await berth.restart('SIGKILL');
  expect((await chat.read()).conversation).toMatchObject({
    state: 'needsYou',
    isAsking: true,
    waitsFor: 'An answer: Which?',
  });
  for (const text of ['1', '2', '3']) await save(text);
  expect(model.heard).toHaveLength(2);

  expect(await chat.send('That one')).toEqual({ stopReason: 'end_turn', reply: 'Done.' });
  expect(model.heard[2]!.body.messages.at(-1)!.content).toMatch(/^That one/);
  expect(await chat.entries('notice')).toEqual([]);
  expect(await chat.entries('turn')).toMatchObject([{ turnSeq: 1, files: [{ path: 'after' }, { path: 'before' }] }]);
  const { checkpoints } = await berth.call('checkpoint_list', { projectId });
  expect(checkpoints.filter(({ label }) => label.startsWith('Before a turn'))).toHaveLength(1);
  await berth.call('agent_undo', { agentId });
  expect(['before', 'after', 'mine.txt'].map(chat.file)).toEqual([null, null, '3']);
});

test.each(['an answer', 'Stop'])('what others do on the disk until %s is no part of the turn', async (ending) => {
  const chat = await startChat(berth, { shared: 'a\nb\nc\nd\ne\n', mine: '0', 'old/a': '' }, { mode: 'auto' });
  const { agentId } = chat;
  const edit: Reply = { calls: [['workspace_edit_file', { path: 'shared', edits: [{ oldText: 'a', newText: 'A' }] }]] };
  const copy: Reply = { calls: [['workspace_copy', { from: 'old', to: 'new' }]] };
  model.script(copy, edit, { calls: [['shell_run', { command: 'touch built' }]] }, ask('Which?'));
  await chat.send('Go');
  const binary = new Uint8Array([0, 1, 0, 255]);
  writeFiles(chat.path, { 'new/notes': 'kept', 'new/image': binary, mine: '1', shared: 'A\nb\nc\nd\nE\n' });
  if (ending === 'Stop') await berth.call('agent_stop', { agentId });
  else {
    model.script('Done.');
    await chat.send('That one');
  }
  const [{ files }] = await chat.entries('turn');
  expect(files.map(({ path, author }) => `${path} ${author}`)).toEqual([
    'built unclear',
    'new/a agent',
    'shared agent',
  ]);
  await berth.call('agent_undo', { agentId });
  expect(['new/notes', 'mine', 'shared'].map(chat.file)).toEqual(['kept', '1', 'a\nb\nc\nd\nE\n']);
});

test("a file that the user puts in a folder which the agent has made is not the agent's", async () => {
  const chat = await startChat(berth, {}, { mode: 'auto' });
  model.script({ calls: [['workspace_create', { path: 'new', kind: 'folder' }]] }, async () => {
    writeFiles(chat.path, { 'new/notes': 'kept' });
    return { text: 'Done.' };
  });
  await chat.send('Go');
  expect(await chat.entries('turn')).toMatchObject([{ stopReason: 'end_turn', files: [] }]);
});

test('a message that was queued before the question is not its answer, and its sender hears the question', async () => {
  const chat = await startChat(berth);
  const { agentId } = chat;
  model.script(
    async () => {
      await until(async () => (await chat.read()).conversation.queue[0]?.text === 'Later');
      return ask('Which?');
    },
    'Answered.',
    'And later.',
  );
  await berth.call('agent_send', { agentId, text: 'Go' });
  expect(await chat.send('Later')).toEqual({ stopReason: 'question', reply: 'Which?' });
  expect((await chat.read()).conversation).toMatchObject({ state: 'needsYou', queue: [{ text: 'Later' }] });
  expect((await chat.send('Red')).reply).toBe('Answered.');
  await until(async () => (await chat.entries('turn')).length === 2);
  expect((await chat.entries('user')).map(({ text, inAnswerTo }) => [text, inAnswerTo])).toEqual([
    ['Go', undefined],
    ['Red', 'Which?'],
    ['Later', undefined],
  ]);
});

test('Stop and undo each end a turn that waits, and the next message is a new request', async () => {
  const chat = await startChat(berth, {}, { mode: 'auto' });
  const { agentId } = chat;
  model.script(write('first'), ask('One?'), write('second'), ask('Two?'));
  await chat.send('Go');
  await berth.call('agent_stop', { agentId });
  expect((await chat.read()).conversation).toMatchObject({ state: 'done', isAsking: false });
  expect(await chat.entries('turn')).toMatchObject([{ stopReason: 'cancelled', files: [{ path: 'first' }] }]);

  await chat.send('Something else');
  expect((await chat.entries('user')).at(-1)!.inAnswerTo).toBeUndefined();
  expect(await berth.attempt('agent_changes', { agentId })).toMatchObject({ error: { code: 'CONFLICT' } });
  expect(await berth.call('agent_undo', { agentId })).toMatchObject({ undone: ['second'] });
  expect(chat.file('first')).toBe('x');
});

test('undo at a question comes before the messages that were queued behind it', async () => {
  const chat = await startChat(berth, {}, { mode: 'auto' });
  const { agentId } = chat;
  const queueAndAsk = async () => {
    await berth.call('agent_send', { agentId, text: 'Then this' });
    return ask('Sure?');
  };
  model.script(write('first'), queueAndAsk, write('next'), 'Done.');
  await chat.send('Go');
  expect(await berth.call('agent_undo', { agentId })).toMatchObject({ undone: ['first'] });
  await until(async () => (await chat.entries('turn')).length === 2);
  expect(chat.file('next')).toBe('x');
});

test('forgetting a project stops its conversations', async () => {
  const { agentId, projectId } = await startChat(berth, {}, { mode: 'auto' });
  model.script({ text: 'Thinking', hold: new Promise(() => {}) });
  const ending = berth.call('agent_send', { agentId, text: 'Go', wait: true });
  await until(() => model.heard[0]);
  const { spaces } = await berth.call('space_list', {});
  await berth.call('space_close', { spaceId: spaces.find((space) => space.projectId === projectId).spaceId });
  await berth.call('project_forget', { projectId });
  expect(await ending).toMatchObject({ stopReason: 'cancelled' });
});

test('berth ask takes an answer by number or in words, and leaves the turn waiting at the end of its input', async () => {
  const { path: cwd, projectId } = await berth.openProject({});
  model.script(ask('Colour?', 'Red', 'Teal'), ask('Columns?', '2', '3'), ask('Name?'), ask('Sure?'), 'Done.');
  expect(await berth.cli(['ask', 'Paint'], { cwd, input: '\n2\n2\n' })).toMatchObject({
    exitCode: 2,
    stdout: 'Colour?\n  1. Red\n  2. Teal\nColumns?\n  1. 2\n  2. 3\nName?\n',
    stderr: expect.stringContaining('waits for your answer'),
  });
  const asJson = await berth.cli(['ask', '--continue', '--json', 'Ada'], { cwd });
  expect(JSON.parse(asJson.stdout).content).toMatchObject({ stopReason: 'question', reply: 'Sure?' });
  expect(await berth.cli(['ask', '--continue', 'Yes'], { cwd })).toMatchObject({ exitCode: 0, stdout: 'Done.\n' });

  const { agentId } = (await berth.call('agent_list', { projectId })).conversations[0]!;
  const { entries } = await berth.call('agent_read', { agentId });
  const said = entries.filter(({ kind }) => kind === 'user' || kind === 'turn').map(({ text }) => text);
  expect(said).toEqual(['Paint', 'Teal', '2', 'Ada', 'Yes', '']);
});
