import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import type { Attempt } from '../../protocol/agents/attempts.ts';
import { openRepository, TestRepository } from '../../testing/git.ts';
import { defer, startBerth, type TestBerth, until } from '../../testing/index.ts';
import { FIXTURE_AGENT } from '../agent/testing/chat.ts';
import { addModel, type ScriptedModel } from '../model/testing/index.ts';
import { APP, writeOwnName } from './testing/app.ts';

let berth: TestBerth;
let model: ScriptedModel;
beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
});
beforeEach(() => {
  model.script();
  model.otherwise = writeOwnName;
});

const PLAIN = { '.gitignore': '*.db\n', 'word.txt': 'plain\n', 'notes.txt': 'one\n' };
const run = async (projectId: string, names: string[], rest = {}) => {
  const models = names.map((name) => `test/${name}`);
  const input = { projectId, text: 'Pick a colour', models, mode: 'auto' as const, wait: true, ...rest };
  return (await berth.call('agent_attempts_run', input)).attempts;
};
const list = async (projectId: string) => (await berth.call('attempt_list', { projectId })).attempts;
const urlOf = (projectId: string) =>
  until(async () => (await berth.call('process_list', { projectId })).processes.find(({ url }) => url)?.url);

test('five attempts share no files, ports, cookies or transcripts, and each has its tests and cost', async () => {
  const { repository, projectId } = await openRepository(berth, APP);
  const names = ['red', 'green', 'blue', 'cyan', 'pink'];
  const attempts = await run(projectId, names);
  expect(attempts.map(({ tests }) => tests?.status)).toEqual(['passed', 'failed', 'failed', 'failed', 'failed']);
  expect(repository.git('status', '--porcelain')).toBe('');

  const tabIds: string[] = [];
  for (const { worktreeProjectId, port } of attempts) {
    const url = await urlOf(worktreeProjectId);
    expect(new URL(url).port).toBe(String(port));
    const opened = await berth.call('browser_open', { projectId: worktreeProjectId, url: new URL('/login', url).href });
    expect(opened.observation).toContain('Hello, cookie undefined');
    tabIds.push(opened.tabId);
  }
  for (const [index, { agentId }] of attempts.entries()) {
    const expression = "fetch('/').then((response) => response.text())";
    const { value } = await berth.call('browser_evaluate', { tabId: tabIds[index]!, expression });
    expect(value).toBe(`<h1>${names[index]}</h1><p>Hello, cookie who=${names[index]}</p>`);
    const { text } = await berth.call('agent_export', { agentId, format: 'json' });
    expect(names.filter((name) => text.includes(`test/${name}`) || text.includes(`+${name}`))).toEqual([names[index]]);
  }

  await berth.call('usage_price_set', { model: 'test/red', input: 1000, output: 0 });
  await until(async () => (await list(projectId))[0]!.cost === 2);
  expect((await list(projectId))[1]).toMatchObject({ cost: null, problem: null, phase: 'idle' });
  await berth.call('attempt_remove', { agentIds: attempts.map(({ agentId }) => agentId) });
  expect(attempts.filter(({ path }) => existsSync(path))).toEqual([]);
  expect(repository.read('node_modules/greeting/index.js')).toContain('Hello');
});

test('an app whose port was taken while it was down starts on another, and its tab follows', async () => {
  const { projectId } = await openRepository(berth, APP);
  const [{ agentId, worktreeProjectId, port, processId }] = (await run(projectId, ['red'])) as [Attempt];
  await berth.call('process_stop', { processId: processId! });
  const squatter = createServer().listen(port, '127.0.0.1');
  defer(() => void squatter.close());
  await once(squatter, 'listening');
  await berth.call('attempt_start_app', { agentId });
  const url = await urlOf(worktreeProjectId);
  expect(new URL(url).port).toBe(String((await list(projectId))[0]!.port));
  await until(async () => {
    const [[attempt], { tabs }] = await Promise.all([list(projectId), berth.call('browser_tabs', {})]);
    return tabs.find(({ tabId }) => tabId === attempt!.tabId)?.url.startsWith(url);
  });
  await berth.call('attempt_remove', { agentIds: [agentId] });
});

test("an app that restarts keeps its space's tab", async () => {
  const { projectId } = await openRepository(berth, APP);
  const [{ agentId, worktreeProjectId, port }] = (await run(projectId, ['red'])) as [Attempt];
  const opened = async () =>
    (await berth.call('browser_tabs', {})).tabs.filter(({ url }) => url.includes(`:${port}/`)).length;
  for (let round = 0; round < 3; round++) {
    await berth.call('attempt_start_app', { agentId });
    await urlOf(worktreeProjectId);
  }
  // One is the comparison's.
  await until(async () => (await opened()) >= 2);
  expect(await opened()).toBe(2);
  await berth.call('attempt_remove', { agentIds: [agentId] });
});

test('attempts start from uncommitted work, and a merge keeps it, staged or not, and shows conflicts', async () => {
  const { repository, projectId } = await openRepository(berth, PLAIN);
  repository.write({ 'notes.txt': 'two\n' });
  repository.git('add', 'notes.txt');
  repository.write({ 'notes.txt': 'three\n', 'née à.txt': 'new\n' });
  const [red, green] = await run(projectId, ['red', 'green']);
  const tree = new TestRepository(red!.path);
  expect([tree.read('notes.txt'), tree.read('née à.txt')]).toEqual(['three\n', 'new\n']);
  expect((await berth.call('attempt_diff', { agentId: red!.agentId })).files).toEqual([
    { path: 'word.txt', change: 'modified' },
  ]);

  repository.write({ 'notes.txt': 'four\n' });
  tree.write({ 'added.txt': 'added\n' });
  expect((await berth.call('attempt_merge', { agentId: red!.agentId })).conflicts).toEqual([]);
  expect(['word.txt', 'notes.txt', 'added.txt'].map((path) => repository.read(path))).toEqual([
    'red\n',
    'four\n',
    'added\n',
  ]);
  expect([repository.git('show', ':notes.txt'), repository.git('rev-list', '--count', 'HEAD')]).toEqual([
    'two\n',
    '1\n',
  ]);

  expect((await berth.call('attempt_merge', { agentId: green!.agentId })).conflicts).toEqual(['word.txt']);
  expect(repository.read('word.txt')).toBe(`<<<<<<< yours\nred\n=======\ngreen\n>>>>>>> ${green!.branch}\n`);
  expect(await berth.attempt('attempt_merge', { agentId: red!.agentId })).toMatchObject({
    error: { code: 'CONFLICT' },
  });
  await berth.call('git_resolve', { projectId, path: 'word.txt', take: 'theirs' });
  expect(repository.read('word.txt')).toBe('green\n');
});

test('a second merge brings what changed since the first, unless that was undone', async () => {
  const { repository, projectId } = await openRepository(berth, PLAIN);
  const [{ agentId, path }] = (await run(projectId, ['red'])) as [Attempt];
  const merge = async (expected: string) => {
    const { conflicts, undoCheckpointId } = await berth.call('attempt_merge', { agentId });
    expect([conflicts, repository.read('word.txt')]).toEqual([[], expected]);
    return undoCheckpointId;
  };
  await berth.call('checkpoint_restore', { checkpointId: await merge('red\n') });
  repository.write({ 'word.txt': 'mine\n' });
  expect((await berth.call('attempt_merge', { agentId })).conflicts).toEqual(['word.txt']);
  await berth.call('git_resolve', { projectId, path: 'word.txt', take: 'theirs' });
  for (const word of ['pink\n', 'plain\n']) {
    new TestRepository(path).write({ 'word.txt': word });
    await merge(word);
  }
});

test('an attempt runs no saved command as its server, and gets its task though its server cannot start', async () => {
  const { projectId } = await openRepository(berth, PLAIN);
  await berth.call('configuration_save', { projectId, name: 'deploy', command: 'true' });
  expect((await run(projectId, ['red']))[0]!.processId).toBeNull();
  const broken = await openRepository(berth, PLAIN);
  broken.repository.write({ '.gitignore': 'site\n', 'site/a': '' });
  await berth.call('configuration_save', {
    ...{ projectId: broken.projectId, name: 'app', command: 'true' },
    folder: 'site',
    isDefault: true,
  });
  const [attempt] = await run(broken.projectId, ['red']);
  expect(new TestRepository(attempt!.path).read('word.txt')).toBe('red\n');
});

test("the project's policies hold in a worktree that the user made", async () => {
  const { projectId } = await openRepository(berth, PLAIN);
  await berth.call('policy_create', {
    onlyProjectId: projectId,
    rule: { kind: 'models', allow: ['test/red'] },
    action: 'block',
  });
  const made = await berth.call('git_worktree_create', { projectId, branch: 'mine' });
  const asking = berth.call('model_complete', { projectId: made.projectId, model: 'test/blue', prompt: 'Hello' });
  await expect(asking).rejects.toThrow('was blocked');
});

test('neither a merge nor a clean-up loses work', async () => {
  const { repository, projectId } = await openRepository(berth, PLAIN);
  const [red, green, idle] = await run(projectId, ['red', 'green', 'plain']);
  repository.write({ 'rows.db': 'mine' });
  new TestRepository(red!.path).write({ '.gitignore': '', 'rows.db': 'theirs' });
  new TestRepository(green!.path).write({ 'rows.db': 'rows' });
  await expect(berth.call('attempt_merge', { agentId: red!.agentId })).rejects.toThrow('would overwrite rows.db');
  expect([repository.read('rows.db'), repository.read('word.txt')]).toEqual(['mine', 'plain\n']);

  const { attempts } = await berth.call('attempt_remove', { agentIds: [red!.agentId, green!.agentId, idle!.agentId] });
  expect(attempts).toMatchObject([
    { keptBranch: red!.branch },
    { losses: ['rows.db'] },
    { keptBranch: null, losses: [] },
  ]);
  expect(await list(projectId)).toMatchObject([{ agentId: green!.agentId }]);
  await berth.call('attempt_remove', { agentIds: [green!.agentId], force: true });
  expect([red, green].map((each) => repository.git('show', `${each!.branch}:word.txt`))).toEqual(['red\n', 'green\n']);
  expect(repository.git('branch', '--list', idle!.branch)).toBe('');
});

test('bad input leaves nothing behind, and a repository needs no commit', async () => {
  const { projectId, path } = await berth.openProject(PLAIN);
  await expect(run(projectId, ['red'])).rejects.toThrow('not a git repository');
  await berth.call('git_init', { projectId });
  await expect(run(projectId, [])).rejects.toThrow('Name 1 to 8');
  await expect(run(projectId, ['red'], { acp: [{}] })).rejects.toThrow('needs a preset or a command');
  const repository = new TestRepository(path);
  expect([await list(projectId), repository.git('branch', '--list')]).toEqual([[], '']);

  const [red, outside] = await run(projectId, ['red'], { acp: [FIXTURE_AGENT], text: '[]' });
  expect(outside).toMatchObject({ name: 'fixture-agent', cost: null, phase: 'idle' });
  await berth.call('attempt_merge', { agentId: red!.agentId });
  expect(repository.read('word.txt')).toBe('red\n');
});

test("the project's policies hold for its attempts", async () => {
  const { projectId } = await openRepository(berth, PLAIN);
  const rule = { kind: 'models' as const, allow: ['test/red'] };
  await berth.call('policy_create', { rule, action: 'block', onlyProjectId: projectId });
  const [red, green] = await run(projectId, ['red', 'green']);
  expect([red!.problem, green!.problem]).toEqual([null, expect.stringContaining('test/green')]);
  expect(model.heard.map(({ body }) => body.model)).not.toContain('green');
});

test('an attempt that must ask says so in the overview, and its tests wait for the user', async () => {
  const { projectId } = await openRepository(berth, { ...PLAIN, 'package.json': '{"scripts":{"test":"echo fine"}}' });
  const running = run(projectId, ['red'], { mode: 'ask' });
  const { caller } = await berth.nextRequest();
  expect((await berth.call('agent_overview', {})).agents).toContainEqual(
    expect.objectContaining({
      agentId: caller.id,
      space: 'Attempt 1: test/red',
      waitsFor: expect.stringContaining('word.txt'),
    }),
  );
  await expect(berth.call('attempt_merge', { agentId: caller.id })).rejects.toThrow('still at work');
  await berth.answer(true);
  expect((await running)[0]!.tests).toBeNull();
  expect((await berth.call('attempt_test', { agentId: caller.id })).tests).toMatchObject({
    status: 'passed',
    output: expect.stringContaining('fine'),
  });
});

test('an attempt goes on after a crash', async () => {
  const { projectId } = await openRepository(berth, APP);
  model.script({ text: 'Thinking', hold: new Promise(() => {}) });
  await run(projectId, ['red'], { wait: false });
  await until(() => model.heard.length === 1);
  berth = await berth.restart('SIGKILL');
  const attempt = await until(async () => (await list(projectId)).find(({ phase }) => phase === 'idle'));
  expect(attempt.tests?.status).toBe('passed');
  expect(await (await fetch(await urlOf(attempt.worktreeProjectId))).text()).toContain('<h1>red</h1>');
});

test('the command line runs attempts in the current project, and shows their changes', async () => {
  const { repository, projectId } = await openRepository(berth, PLAIN);
  const options = { cwd: repository.path };
  const flags = ['--text', 'Pick', '--models', 'test/red', '--models', 'test/blue', '--mode', 'auto', '--wait'];
  expect(await berth.cli(['agent', 'attempts-run', ...flags], options)).toMatchObject({ exitCode: 0 });
  const [, blue] = await list(projectId);
  expect((await berth.cli(['attempt', 'diff', '--agent-id', blue!.agentId], options)).stdout).toContain('+blue');
});

test('an attempt that waits for an answer can be merged as it stands', async () => {
  const { repository, projectId } = await openRepository(berth, PLAIN);
  model.script(
    { calls: [['workspace_write_file', { path: 'draft.txt', text: 'draft' }]] },
    { calls: [['ask_user', { question: 'More?' }]] },
  );
  const [asking] = await run(projectId, ['red']);
  await berth.call('attempt_merge', { agentId: asking!.agentId });
  expect(repository.read('draft.txt')).toBe('draft');
});
