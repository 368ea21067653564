import { execFileSync } from 'node:child_process';
import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until } from '../../testing/index.ts';
import { addModel, type ScriptedModel } from '../model/testing/index.ts';
import { startChat } from './testing/chat.ts';

const NEVER = new Promise(() => {});
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
let berth: TestBerth;
let model: ScriptedModel;

beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
  await berth.call('settings_set', { key: 'models.default', value: 'test/scripted' });
});

test('Stop hangs up on the model, keeps what was said, and hands back the queue', async () => {
  const chat = await startChat(berth);
  const { agentId } = chat;
  model.script({ text: 'So far', hold: NEVER }, 'Afresh.');
  const turn = chat.send('Talk');
  await until(async () => (await chat.entries('assistant'))[0]?.text);
  await berth.call('agent_send', { agentId, text: 'Later' });
  expect((await chat.read()).conversation).toMatchObject({ state: 'working', queue: [{ text: 'Later' }] });
  expect(await berth.call('agent_stop', { agentId })).toEqual({ unsent: ['Later'] });
  expect(await turn).toEqual({ reply: 'So far', stopReason: 'cancelled' });
  await until(() => model.heard[0]!.wasAbandoned);
  expect((await chat.send('Again')).reply).toBe('Afresh.');
});

test('Stop withdraws a waiting request, and leaves every call with a result', async () => {
  const chat = await startChat(berth);
  model.script(
    {
      calls: [
        ['shell_run', { command: 'touch a' }],
        ['shell_run', { command: 'touch b' }],
      ],
    },
    'Fine.',
  );
  const turn = chat.send('Run');
  await berth.nextRequest();
  await berth.call('agent_stop', { agentId: chat.agentId });
  await turn;
  expect((await berth.call('permission_list', {})).requests).toEqual([]);
  expect((await chat.entries('tool')).map(({ status }) => status)).toEqual(['failed', 'failed']);
  await chat.send('Never mind');
  expect(model.heard[1]!.body.messages.map(({ role }) => role)).toEqual([
    'system',
    'user',
    'assistant',
    'tool',
    'tool',
    'user',
  ]);
  expect([chat.file('a'), chat.file('b')]).toEqual([null, null]);
});

test('attachments reach the model, and a model that cannot see goes on without the image', async () => {
  const chat = await startChat(berth, { 'café notes.txt': Buffer.from('\ufeffdéjà vu', 'utf16le') });
  model.script({ failure: { status: 400, message: 'image input is not supported' } }, 'Seen.');
  await chat.send('Look', [
    { kind: 'file', path: 'café notes.txt' },
    { kind: 'upload', label: 'shot.png', data: PNG },
  ]);
  expect(model.heard.map(({ raw }) => [raw.includes('déjà vu'), raw.includes(`data:image/png;base64,${PNG}`)])).toEqual(
    [
      [true, true],
      [true, false],
    ],
  );
  await expect(chat.send('Look', [{ kind: 'upload', label: 'a.bin', data: 'AAECAwAA/wAAAQ==' }])).rejects.toThrow(
    /neither text nor/,
  );
  await expect(chat.send('Look', [{ kind: 'file', path: '../outside' }])).rejects.toMatchObject({
    code: 'PERMISSION_DENIED',
  });
});

test('a transcript is paged, searched and exported, and its diagnostics hold no text', async () => {
  const chat = await startChat(berth, { 'private.txt': 'confidential' });
  const { agentId, projectId } = chat;
  model.script(
    {
      calls: [
        ['workspace_read_file', { path: 'private.txt' }],
        ['confidential_tool', {}],
      ],
    },
    'Ça coûte 100% [sic].',
  );
  await chat.send('A confidential request');
  const latest = await berth.call('agent_read', { agentId, limit: 2 });
  const earlier = await berth.call('agent_read', { agentId, before: latest.entries[0]!.seq });
  expect([latest.hasEarlier, earlier.hasEarlier]).toEqual([true, false]);
  expect([...earlier.entries, ...latest.entries].map(({ kind }) => kind)).toEqual([
    'user',
    'tool',
    'tool',
    'assistant',
    'turn',
  ]);

  const found = async (query: string) => (await berth.call('agent_list', { projectId, query })).conversations.length;
  expect([await found('çA COÛTE'), await found('% [sic]'), await found('*'), await found('c?')]).toEqual([1, 1, 0, 0]);
  expect((await berth.call('agent_export', { agentId })).text).toContain('Ça coûte');
  const { text } = await berth.call('agent_export', { agentId, format: 'diagnostics' });
  expect(JSON.parse(text).calls).toMatchObject([{ tool: 'workspace_read_file', status: 'done' }, { tool: 'other' }]);
  expect(text).not.toMatch(/confidential|private|coûte/);
});

test('deleting a conversation takes back its grants', async () => {
  const chat = await startChat(berth);
  model.script({ calls: [['workspace_write_file', { path: 'a', text: '' }]] }, 'Done.');
  const turn = chat.send('Write');
  await berth.answer(true, 'conversation');
  await turn;
  expect((await berth.call('grant_list', {})).grants).toHaveLength(1);
  await berth.call('agent_delete', { agentId: chat.agentId });
  expect((await berth.call('grant_list', {})).grants).toEqual([]);
  expect((await berth.call('agent_list', { projectId: chat.projectId })).conversations).toEqual([]);
});

test('the agent hears of git and of errors, and a commit message is suggested without secret files', async () => {
  const chat = await startChat(berth, { 'a.txt': 'visible\n', 'bad.json': '{,}', '.env': 'TOKEN=hunter2\n' });
  execFileSync('sh', ['-c', 'git init -qb trunk && git add -A'], { cwd: chat.path });
  model.script('Hello.', '```\nAdd a\n```');
  await berth.call('workspace_diagnostics', { projectId: chat.projectId, path: 'bad.json' });
  await chat.send('Hi');
  expect(model.heard[0]!.body.messages[1]!.content).toMatch(/Current errors:\nbad\.json:1[\s\S]*On trunk/);
  expect(await berth.call('git_suggest_message', { projectId: chat.projectId })).toEqual({ message: 'Add a' });
  expect(model.heard[1]!.raw).toContain('+visible');
  expect(model.heard[1]!.raw).not.toContain('hunter2');
});

test('`berth ask` takes answers from its input, denies when there are none, and prints JSON', async () => {
  const { path: cwd, file } = await startChat(berth);
  const write = (path: string): { calls: [string, object][] } => ({
    calls: [['workspace_write_file', { path, text: 'x' }]],
  });
  model.script(write('yes'), write('unanswered'), { text: ['One ', 'written.'] }, 'Still here.');
  const asked = await berth.cli(['ask', 'Write two'], { cwd, input: 'y\n' });
  expect(asked).toMatchObject({ exitCode: 0, stdout: 'One written.\n', stderr: expect.stringContaining('change yes') });
  expect([file('yes'), file('unanswered')]).toEqual(['x', null]);

  const continued = await berth.cli(['ask', '--continue', '--json', 'And?'], { cwd });
  expect(JSON.parse(continued.stdout)).toMatchObject({
    ok: true,
    content: { reply: 'Still here.', stopReason: 'end_turn' },
  });
  expect(model.heard.at(-1)!.raw).toContain('Write two');

  model.script({ failure: { status: 401 } });
  expect(await berth.cli(['ask', 'Hi'], { cwd })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('refused the key'),
  });
});
