import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { startChat } from '../server/features/agent/testing/chat.ts';
import { addModel } from '../server/features/model/testing/index.ts';
import { TestRepository } from '../server/testing/git.ts';
import { startBerth, type TestBerth, until, writeFiles } from '../server/testing/index.ts';
import { Namespace } from './testing/namespace.ts';

const noise = () => randomBytes(40_000).toString('base64');

/** The calls that neither worked nor said, in plain words, that the disk is full. */
async function unclear(berth: TestBerth, calls: [string, object][]) {
  const wrong = [];
  for (const [name, args] of calls) {
    const { error } = await berth.attempt(name, args);
    const isClear =
      /disk.* is full\. Free some space/.test(error?.message) && !/ENOSPC|SQLITE|prisma/i.test(error.message);
    if (error && !isClear) wrong.push([name, error.message]);
  }
  return wrong;
}

test("with the project's disk full, each write says so and changes nothing, and works once there is room", async () => {
  const namespace = await Namespace.create();
  const disk = namespace.mountDisk(4);
  const files = { 'a.txt': 'one\n', 'big.txt': noise() };
  namespace.run('cp', '-a', `${TestRepository.create(files).path}/.`, disk.path);
  const berth = await startBerth({ node: namespace.node });
  const { projectId } = await berth.call('project_open', { path: disk.path });
  const { checkpointId } = await berth.call('checkpoint_create', { projectId });
  writeFiles(disk.outside, { 'big.txt': 'short', 'old.txt': noise() });
  const [{ trashId }] = (await berth.call('workspace_delete', { projectId, paths: ['old.txt'] })).items;
  const path = 'a.txt';
  await berth.call('draft_write', { projectId, path, text: 'typed\n' });
  const state = () =>
    readdirSync(disk.outside).map((name) => [
      name,
      name.endsWith('.txt') && readFileSync(join(disk.outside, name), 'utf8'),
    ]);

  disk.fill();
  const before = state();
  const calls: [string, object][] = [
    ['workspace_write_file', { projectId, path: 'new.txt', text: noise() }],
    ['workspace_edit_file', { projectId, path: 'big.txt', edits: [{ oldText: 'short', newText: noise() }] }],
    ['draft_save', { projectId, path }],
    ['workspace_copy', { projectId, from: path }],
    ['workspace_upload', { projectId, path: 'upload.txt', base64: noise() }],
    ['workspace_restore', { projectId, trashId }],
    ['document_export', { projectId, path: 'out.docx', markdown: '# Hello' }],
    ['git_stage', { projectId }],
    ['git_stash', { projectId }],
    ['git_branch_create', { projectId, name: 'other' }],
    ['checkpoint_restore', { checkpointId, paths: ['big.txt'] }],
    ['project_create', { path: join(disk.path, 'site'), template: 'static' }],
  ];
  const said = await unclear(berth, calls);
  expect({ said, files: state() }).toEqual({ said: [], files: before });
  expect((await berth.call('draft_read', { projectId, path })).text).toBe('typed\n');

  disk.free();
  for (const [name, args] of calls) await berth.call(name, args);
});

test('with the data folder full, nothing is acknowledged and then lost, and all works once there is room', async () => {
  const namespace = await Namespace.create();
  const disk = namespace.mountDisk(32);
  const start = () => startBerth({ node: namespace.node, home: disk.path });
  let berth = await start();
  const { projectId, path: root } = await berth.openProject({ 'a.txt': 'one\n', 'b.txt': noise(), 'c.md': '# Notes' });
  const model = await addModel(berth);
  const { agentId } = await berth.call('agent_create', { projectId, model: 'test/scripted' });
  const key = 'permissions.waitSeconds';
  await berth.call('settings_set', { key, value: 11 });

  disk.fill();
  const calls: [string, object][] = [
    ['settings_set', { key, value: 22 }],
    ['draft_write', { projectId, path: 'a.txt', text: noise() }],
    ['workspace_write_file', { projectId, path: 'new.txt', text: noise() }],
    ['agent_send', { agentId, text: 'Refused', wait: true }],
    ['agent_update', { agentId, mode: 'auto' }],
    ['agent_create', { projectId, model: 'test/scripted' }],
    ['checkpoint_create', { projectId }],
    ['workspace_delete', { projectId, paths: ['b.txt'] }],
    ['space_create', { name: 'More' }],
    ['terminal_create', { projectId }],
    ['shell_run', { projectId, command: 'true' }],
    ['browser_open', { url: 'about:blank' }],
    ['memory_add', { projectId, kind: 'entity', subject: 'a', relation: 'is', object: 'b' }],
    ['knowledge_add', { projectId, file: join(root, 'c.md') }],
    ['knowledge_search', { projectId, query: 'notes' }],
    ['model_provider_add', { name: 'other', kind: 'openai-compatible', baseUrl: model.baseUrl, apiKey: 'made-up' }],
    ['token_create', { name: 'Script' }],
    ['recovery_back_up', {}],
  ];
  const state = async () => ({
    setting: await berth.call('settings_get', { key }),
    drafts: await berth.call('draft_list', { projectId }),
    files: readdirSync(root),
    tabs: await berth.call('tab_list', {}),
    terminals: await berth.call('terminal_list', {}),
    conversations: (await berth.call('agent_list', { projectId })).conversations.map(({ mode, queue }) => [
      mode,
      queue,
    ]),
    spaces: (await berth.call('space_list', {})).spaces.map(({ name }) => name),
    providers: (await berth.call('model_provider_list', {})).providers.length,
  });
  const before = await state();
  expect({ said: await unclear(berth, calls), ...(await state()) }).toEqual({ said: [], ...before });
  expect((await berth.call('workspace_read_file', { projectId, path: 'a.txt' })).text).toBe('one\n');

  await berth.stop('SIGKILL');
  disk.fill();
  berth = await start();
  expect(await berth.call('recovery_status', {})).toEqual({ loss: null });
  expect(await state()).toEqual(before);

  disk.fill();
  await unclear(berth, calls);
  disk.free();
  for (const [name, args] of calls) await berth.call(name, args);
  expect(model.heard).toHaveLength(1);
});

test('messages that wait in the queue when the data folder fills up are kept, and are answered later', async () => {
  const namespace = await Namespace.create();
  const disk = namespace.mountDisk(32);
  const berth = await startBerth({ node: namespace.node, home: disk.path });
  const model = await addModel(berth);
  const chat = await startChat(berth);
  let release = () => {};
  model.script({ text: 'One', hold: new Promise<void>((resolve) => (release = resolve)) });
  const first = berth.attempt('agent_send', { agentId: chat.agentId, text: 'First', wait: true });
  await until(() => model.heard.length);
  for (const text of ['Second', 'Third']) await berth.call('agent_send', { agentId: chat.agentId, text });
  disk.fill();
  release();
  expect((await first).error.message).toMatch(/is full/);
  await until(async () => !(await chat.read()).conversation.isRunning);
  disk.free();
  await chat.send('Fourth');
  expect((await chat.entries('user')).map(({ text }) => text)).toEqual(['First', 'Second', 'Third', 'Fourth']);
});
