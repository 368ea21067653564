import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { openRepository, TestRepository } from '../../../testing/git.ts';
import { scratchFolder, startBerth, type TestBerth } from '../../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth({ env: { LANGUAGE: 'de' } });
});

async function changes(projectId: string) {
  const { files } = await berth.call('git_status', { projectId });
  return Object.fromEntries(files.map(({ path, staged, unstaged }) => [path, `${staged ?? '-'} ${unstaged ?? '-'}`]));
}

function failure(code: string, words: string) {
  return { error: { code, message: expect.stringContaining(words) } };
}

test('a plain folder becomes a repository, and gets its first commit once it has an identity', async () => {
  const { projectId, path } = await berth.openProject({ 'a.txt': '1\n' });
  expect(await berth.attempt('git_status', { projectId })).toMatchObject(failure('NOT_FOUND', 'not a git repository'));
  await berth.call('git_init', { projectId });
  new TestRepository(path).git('config', 'user.useConfigOnly', 'true');
  expect(await berth.call('git_status', { projectId })).toMatchObject({ branch: 'main', commit: null });
  expect((await berth.call('git_log', { projectId })).commits).toEqual([]);
  expect(await berth.attempt('git_commit', { projectId, message: 'x' })).toMatchObject(
    failure('CONFLICT', 'Nothing is staged'),
  );
  await berth.call('git_stage', { projectId });
  await berth.call('git_unstage', { projectId });
  expect(await changes(projectId)).toEqual({ 'a.txt': '- untracked' });
  await berth.call('git_stage', { projectId });
  expect(await berth.attempt('git_commit', { projectId, message: 'x' })).toMatchObject(
    failure('TOOL_FAILED', 'no identity'),
  );
  await berth.call('git_set_identity', { projectId, name: 'Tester', email: 'tester@example.com' });
  await berth.call('git_commit', { projectId, message: 'Frist' });
  await berth.call('git_commit', { projectId, message: '#1 First\n\nWhy', amend: true });
  expect((await berth.call('git_log', { projectId })).commits).toMatchObject([
    { message: '#1 First\n\nWhy', author: 'Tester' },
  ]);
  expect((await berth.call('git_show', { projectId })).patch).toContain('+1');
});

test.each(['a b.txt', `"q" 'r'.txt`, 'é.txt', '*.txt', '-rf', ':(top)x', 'new\nline'])(
  '%j names that file alone',
  async (name) => {
    const { repository, projectId } = await openRepository(berth, { [name]: '1\n', 'other.txt': '1\n' });
    repository.write({ [name]: '2\n', 'other.txt': '2\n' });
    const paths = [name];
    expect((await berth.call('git_diff', { projectId, paths })).files).toEqual([{ path: name, change: 'modified' }]);
    await berth.call('git_stage', { projectId, paths });
    expect(await changes(projectId)).toEqual({ [name]: 'modified -', 'other.txt': '- modified' });
    await berth.call('git_unstage', { projectId, paths });
    await berth.call('git_discard', { projectId, paths });
    expect(await changes(projectId)).toEqual({ 'other.txt': '- modified' });
    expect((await berth.call('git_blame', { projectId, path: name })).ranges).toMatchObject([
      { startLine: 1, subject: 'First' },
    ]);
  },
);

test('hunks are staged, unstaged and discarded one by one, with line endings converted as git would', async () => {
  const { repository, projectId } = await openRepository(berth, { 'src/a.txt': 'a\nb\nc\n' });
  repository.git('config', 'core.autocrlf', 'true');
  repository.write({ 'src/a.txt': 'A\r\nb\r\nC\r\n' });
  const path = 'src/a.txt';
  const [first, last] = [1, 3].map((line) => [{ oldStart: line, oldLines: 1, newStart: line, newLines: 1 }]);
  const { version } = await berth.call('git_read_sides', { projectId, path, from: ':index', to: ':working' });
  await berth.call('git_stage_hunks', { projectId, path, hunks: last, version });
  expect(repository.git('show', ':src/a.txt')).toBe('a\nb\nC\n');
  expect(await berth.attempt('git_stage_hunks', { projectId, path, hunks: first, version })).toMatchObject(
    failure('CONFLICT', 'has changed'),
  );
  await berth.call('git_discard_hunks', { projectId, path, hunks: first });
  expect(repository.read(path)).toBe('a\r\nb\r\nC\r\n');
  await berth.call('git_unstage_hunks', { projectId, path, hunks: last });
  expect(await changes(projectId)).toEqual({ [path]: '- modified' });
});

test('a discard can be undone, and is refused for a file that could not be brought back', async () => {
  const { repository, projectId } = await openRepository(berth, { edited: 'old', gone: 'old' });
  repository.write({ edited: 'new', 'fresh/file': 'new', huge: Buffer.alloc(11 * 1024 * 1024) });
  rmSync(join(repository.path, 'gone'));
  const before = await changes(projectId);
  expect(await berth.attempt('git_discard', { projectId, paths: ['.'] })).toMatchObject(
    failure('LIMIT_EXCEEDED', 'huge'),
  );
  const { undoCheckpointId, paths } = await berth.call('git_discard', {
    projectId,
    paths: ['edited', 'gone', 'fresh'],
  });
  expect(await changes(projectId)).toEqual({ huge: '- untracked' });
  await berth.call('checkpoint_restore', { checkpointId: undoCheckpointId, paths });
  expect(await changes(projectId)).toEqual(before);
  expect(await berth.attempt('git_stage', { projectId, paths: ['edited', 'typo'] })).toMatchObject(
    failure('NOT_FOUND', 'typo'),
  );
});

test('renames, binary and huge files, submodules and a detached HEAD are told apart', async () => {
  const library = TestRepository.create({ 'lib.txt': '1' });
  const { repository, projectId } = await openRepository(berth, {
    'old.txt': 'same\n'.repeat(9),
    image: Buffer.from([0, 1]),
    huge: '',
  });
  repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.path, 'lib');
  repository.git('mv', 'old.txt', 'new.txt');
  repository.git('switch', '--detach');
  repository.write({ image: Buffer.from([0, 2]), huge: 'x'.repeat(6 * 1024 * 1024) });
  const { branch, files } = await berth.call('git_status', { projectId });
  expect(branch).toBeNull();
  expect(files).toContainEqual({ path: 'new.txt', oldPath: 'old.txt', staged: 'renamed', unstaged: null });
  expect(files).toContainEqual({ path: 'lib', staged: 'added', unstaged: null, isRepository: true });
  const sides = (path: string) => berth.call('git_read_sides', { projectId, path, from: ':index', to: ':working' });
  expect((await sides('image')).after.kind).toBe('binary');
  expect((await sides('huge')).after.kind).toBe('large');
  const { before, after } = await sides('lib');
  expect([before.text, after.text]).toEqual(Array(2).fill(`Submodule at commit ${library.git('rev-parse', 'HEAD')}`));
  expect((await berth.call('git_diff', { projectId })).truncated).toBe(true);
  await berth.call('git_unstage', { projectId, paths: ['new.txt'] });
  expect(await changes(projectId)).toMatchObject({ 'old.txt': '- deleted', 'new.txt': '- untracked' });
});

test('a project in a subfolder sees, stages and commits only its own files', async () => {
  const repository = TestRepository.create({ 'app/a.txt': '1\n', 'other.txt': '1\n' });
  const { projectId } = await berth.call('project_open', { path: join(repository.path, 'app') });
  repository.commit('Elsewhere', { 'other.txt': '2\n' });
  repository.write({ 'app/a.txt': '2\n3\n', 'app/b.txt': '', 'other.txt': '3\n' });
  expect(await changes(projectId)).toEqual({ 'a.txt': '- modified', 'b.txt': '- untracked' });
  await berth.call('git_stage_hunks', {
    projectId,
    path: 'a.txt',
    hunks: [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1 }],
  });
  expect(repository.git('show', ':app/a.txt')).toBe('2\n');
  await berth.call('git_unstage', { projectId });
  await berth.call('git_stage', { projectId });
  expect(repository.git('status', '--short')).toBe('M  app/a.txt\nA  app/b.txt\n M other.txt\n');
  repository.git('add', 'other.txt');
  expect(await berth.attempt('git_commit', { projectId, message: 'x' })).toMatchObject(failure('CONFLICT', 'outside'));
  expect((await berth.call('git_log', { projectId })).commits).toMatchObject([{ subject: 'First' }]);
  expect((await berth.call('git_show', { projectId, ref: 'HEAD~' })).files).toEqual([
    { path: 'a.txt', change: 'added' },
  ]);
});

test("a hook's output is reported, and a hook that never ends can be cancelled", async () => {
  const { repository, projectId } = await openRepository(berth, { 'a.txt': '1' });
  repository.write({ 'a.txt': '2' });
  await berth.call('git_stage', { projectId });
  repository.script('.git/hooks/pre-commit', 'echo "lint failed"; exit 1');
  expect(await berth.attempt('git_commit', { projectId, message: 'x' })).toMatchObject(
    failure('TOOL_FAILED', 'lint failed'),
  );
  repository.script('.git/hooks/pre-commit', 'echo "testing"; sleep 600');
  const controller = new AbortController();
  const options = {
    signal: controller.signal,
    onProgress: ({ output = '' }) => output.includes('testing') && controller.abort(),
  };
  expect(await berth.attempt('git_commit', { projectId, message: 'x' }, options)).toMatchObject({
    error: { code: 'CANCELLED' },
  });
  rmSync(join(repository.path, '.git/hooks/pre-commit'));
  await berth.call('git_commit', { projectId, message: 'Second' });
  expect(repository.git('log', '--format=%s')).toBe('Second\nFirst\n');
});

test('a held index.lock stops changes with a reason, but not the status', async () => {
  const { repository, projectId } = await openRepository(berth, { 'a.txt': '1' });
  repository.write({ 'a.txt': '2', '.git/index.lock': '' });
  expect(await changes(projectId)).toEqual({ 'a.txt': '- modified' });
  expect(await berth.attempt('git_stage', { projectId })).toMatchObject(failure('CONFLICT', 'index.lock'));
  expect(existsSync(join(repository.path, '.git/index.lock'))).toBe(true);
});

test('without git, the message says to install it', async () => {
  const bare = await startBerth({ env: { PATH: scratchFolder() } });
  const { projectId } = await bare.openProject();
  for (const tool of ['git_status', 'checkpoint_create'])
    expect(await bare.attempt(tool, { projectId })).toMatchObject(failure('TOOL_FAILED', 'Git is not installed'));
});

test('a new file under the old name of a renamed one is discarded alone', async () => {
  const { repository, projectId } = await openRepository(berth, { 'index.ts': 'code\n' });
  repository.git('mv', 'index.ts', 'impl.ts');
  repository.write({ 'impl.ts': 'code\nedited\n', 'index.ts': 'new\n' });
  expect((await berth.call('git_discard', { projectId, paths: ['index.ts'] })).paths).toEqual(['index.ts']);
  expect(repository.read('impl.ts')).toBe('code\nedited\n');
});

test('one stray CRLF does not spread to the lines that a discard puts back', async () => {
  const { repository, projectId } = await openRepository(berth, { 'a.txt': '1\n2\n3\n' });
  repository.write({ 'a.txt': 'one\n2\n3\n4\r\n' });
  const hunks = [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1 }];
  await berth.call('git_discard_hunks', { projectId, path: 'a.txt', hunks });
  expect(repository.read('a.txt')).toBe('1\n2\n3\n4\r\n');
});
