import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth } from '../../../testing/index.ts';
import { addModel, type Reply, type ScriptedModel } from '../../model/testing/index.ts';
import { startChat } from '../testing/chat.ts';

let berth: TestBerth;
let model: ScriptedModel;

const edit = (path: string, oldText: string, newText: string): Reply => ({
  calls: [['workspace_edit_file', { path, edits: [{ oldText, newText }] }]],
});
const shell = (command: string): Reply => ({ calls: [['shell_run', { command }]] });

beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
});

test("undo keeps the user's edits to the same file, made during the turn and after it", async () => {
  const chat = await startChat(
    berth,
    { 'a.txt': '\ufeffone\r\ntwo\r\nthree\r\nfour\r\n', 'mine.txt': 'old' },
    { mode: 'auto' },
  );
  const { agentId, projectId } = chat;
  model.script(
    edit('a.txt', 'one', 'ONE'),
    async () => {
      await berth.call('workspace_edit_file', {
        projectId,
        path: 'a.txt',
        edits: [{ oldText: 'two', newText: 'during' }],
      });
      writeFileSync(join(chat.path, 'mine.txt'), 'from another editor');
      return edit('a.txt', 'three', 'THREE');
    },
    { calls: [['workspace_write_file', { path: 'src/new.txt', text: 'new' }]] },
    'Done.',
    'Noted.',
  );
  await chat.send('Shout');
  writeFileSync(join(chat.path, 'a.txt'), chat.file('a.txt')!.replace('four', 'after'));

  expect((await berth.call('agent_changes', { agentId })).files).toMatchObject([
    { path: 'a.txt', author: 'agent' },
    { path: 'src/new.txt', change: 'added' },
  ]);
  expect((await berth.call('agent_diff', { agentId, path: 'a.txt' })).diff).toContain(
    '-one\n+ONE\n during\n-three\n+THREE',
  );
  expect(await berth.call('agent_undo', { agentId })).toEqual({
    undone: ['a.txt', 'src/new.txt'],
    conflicts: [],
    unclear: [],
  });
  expect(['a.txt', 'src/new.txt', 'mine.txt'].map(chat.file)).toEqual([
    '\ufeffone\r\nduring\r\nthree\r\nafter\r\n',
    null,
    'from another editor',
  ]);
  await chat.send('So?');
  expect(model.heard.at(-1)!.body.messages.at(-1)!.content).toMatch(/undid your changes to:\na\.txt/);
});

test('what changed while a command ran is undone only once it is confirmed', async () => {
  const chat = await startChat(berth, { 'a.txt': 'one\ntwo\n', 'logo.bin': '\0\x01' }, { mode: 'auto' });
  const { agentId } = chat;
  model.script(edit('a.txt', 'one', 'ONE'), shell('echo three >> a.txt; echo made > made.txt; rm logo.bin'), 'Done.');
  await chat.send('Go');
  const unclear = ['a.txt', 'logo.bin', 'made.txt'];
  expect(await berth.call('agent_undo', { agentId })).toEqual({ undone: [], conflicts: [], unclear });
  expect(unclear.map(chat.file)).toEqual(['one\ntwo\nthree\n', null, 'made\n']);
  expect((await berth.call('agent_undo', { agentId, confirm: unclear })).undone).toEqual(unclear);
  expect(unclear.map(chat.file)).toEqual(['one\ntwo\n', '\0\x01', null]);
});

test("undo asks before it removes someone else's file from a folder that the agent moved or copied", async () => {
  const chat = await startChat(
    berth,
    { 'old/a.txt': 'a', '.gitignore': '*.log\n', 'notes.log': 'ignored', 'plan.log': 'draft' },
    { mode: 'auto' },
  );
  const addingFirst = (path: string, reply: Reply | string) => () => {
    writeFileSync(join(chat.path, path), path);
    return reply;
  };
  model.script(
    { calls: [['workspace_move', { from: 'notes.log', to: 'notes.txt' }]] },
    edit('plan.log', 'draft', 'final'),
    { calls: [['workspace_move', { from: 'plan.log', to: 'plan.txt' }]] },
    addingFirst('old/early.txt', { calls: [['workspace_move', { from: './old/', to: 'between' }]] }),
    { calls: [['workspace_move', { from: 'between', to: 'new' }]] },
    { calls: [['workspace_copy', { from: 'new', to: 'copy' }]] },
    edit('copy/a.txt', 'a', 'A'),
    addingFirst('copy/late.txt', 'Done.'),
  );
  await chat.send('Tidy');
  expect(await berth.call('agent_undo', { agentId: chat.agentId })).toEqual({
    undone: ['copy/a.txt', 'copy/early.txt', 'new/a.txt', 'old/a.txt'],
    conflicts: ['plan.log'],
    unclear: ['copy/late.txt', 'new/early.txt', 'notes.txt', 'plan.txt'],
  });
  expect(chat.file('plan.txt')).toBe('final');
  expect(['old/a.txt', 'new/a.txt', 'new/early.txt', 'copy/late.txt', 'notes.txt'].map(chat.file)).toEqual([
    'a',
    null,
    'old/early.txt',
    'copy/late.txt',
    'ignored',
  ]);
});

test('a kept file, and one whose lines were changed again, are left alone', async () => {
  const chat = await startChat(
    berth,
    { kept: 'x\n', clash: 'x\n', gone: 'x\n', ignored: 'x\n', '.gitignore': 'ignored' },
    { mode: 'auto' },
  );
  const { agentId } = chat;
  model.script(
    ...['kept', 'clash', 'ignored'].map((path) => edit(path, 'x', 'y')),
    { calls: [['workspace_move', { from: 'gone', to: 'moved' }]] },
    'Done.',
  );
  await chat.send('Go');
  writeFileSync(join(chat.path, 'clash'), 'z\n');
  await berth.call('agent_keep', { agentId, paths: ['kept'] });
  expect(await berth.call('agent_undo', { agentId })).toEqual({
    undone: ['gone', 'ignored', 'moved'],
    conflicts: ['clash'],
    unclear: [],
  });
  expect(['kept', 'clash', 'gone', 'moved', 'ignored'].map(chat.file)).toEqual(['y\n', 'z\n', 'x\n', null, 'x\n']);
});

test("keeping the latest turn clears the editor's marks, and keeping an earlier one leaves them", async () => {
  const chat = await startChat(berth, { 'a.txt': 'one\ntwo\nthree\n' }, { mode: 'auto' });
  const { agentId, projectId } = chat;
  const marks = async () => (await berth.call('draft_read', { projectId, path: 'a.txt' })).editsToReview;
  model.script(edit('a.txt', 'one', 'ONE'), 'Done.', edit('a.txt', 'three', 'THREE'), 'Done.');
  await chat.send('First');
  await chat.send('Second');
  await berth.call('agent_keep', { agentId, seq: (await chat.entries('turn'))[0]!.seq });
  expect(await marks()).toContain(3);
  await berth.call('agent_keep', { agentId });
  expect(await marks()).toEqual([]);
});
