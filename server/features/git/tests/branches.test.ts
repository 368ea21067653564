import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { openRepository, TestRepository } from '../../../testing/git.ts';
import { scratchFolder, startBerth, type TestBerth } from '../../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

const lines = (first: string, last: string) => `${first}\n${'same\n'.repeat(8)}${last}\n`;

async function diverged() {
  const opened = await openRepository(berth, { 'a.txt': lines('1', '2'), 'b.txt': '1\n' });
  const { repository, projectId } = opened;
  await berth.call('git_branch_create', { projectId, name: 'topic' });
  repository.git('rm', 'b.txt');
  repository.commit('Theirs', { 'a.txt': lines('theirs', 'theirs') });
  await berth.call('git_switch', { projectId, ref: 'main' });
  repository.commit('Ours', { 'a.txt': lines('ours', 'ours'), 'b.txt': '2\n' });
  return opened;
}

test('a merge stops at conflicts, which are settled one at a time', async () => {
  const { repository, projectId } = await diverged();
  expect((await berth.call('git_merge', { projectId, ref: 'topic' })).conflicts).toEqual(['a.txt', 'b.txt']);
  expect(await berth.call('git_status', { projectId })).toMatchObject({
    operation: 'merge',
    preparedMessage: "Merge branch 'topic'",
    files: [{ conflict: 'both modified' }, { conflict: 'deleted by them' }],
  });
  expect((await berth.call('git_stage', { projectId })).paths).toEqual([]);
  expect(await berth.attempt('git_stage', { projectId, paths: ['a.txt'] })).toMatchObject({
    error: { code: 'CONFLICT' },
  });
  expect(await berth.attempt('git_continue', { projectId })).toMatchObject({ error: { code: 'CONFLICT' } });
  expect(await berth.call('git_resolve', { projectId, path: 'a.txt', take: 'ours', line: 1 })).toEqual({
    remaining: 1,
  });
  await berth.call('git_resolve', { projectId, path: 'a.txt', take: 'theirs' });
  await berth.call('git_resolve', { projectId, path: 'b.txt', take: 'theirs' });
  await berth.call('git_continue', { projectId });
  expect(repository.git('show', 'HEAD:a.txt')).toBe(lines('ours', 'theirs'));
  expect(await berth.call('git_status', { projectId })).toMatchObject({ operation: null, files: [] });
  expect(existsSync(join(repository.path, 'b.txt'))).toBe(false);
});

test('a rebase that was started elsewhere is seen, and can be aborted', async () => {
  const { repository, projectId } = await diverged();
  expect(() => repository.git('rebase', 'topic')).toThrow();
  expect(await berth.call('git_status', { projectId })).toMatchObject({ operation: 'rebase', branch: null });
  await berth.call('git_abort', { projectId });
  expect(await berth.call('git_status', { projectId })).toMatchObject({ operation: null, branch: 'main' });
});

test('branches keep what would be lost: ignored files, and commits that are not merged', async () => {
  const { repository, projectId } = await openRepository(berth, { '.env': 'tracked' });
  repository.git('branch', 'old');
  repository.git('rm', '.env');
  repository.commit('Ignore it', { '.gitignore': '.env\n' });
  repository.write({ '.env': 'mine' });
  expect(await berth.attempt('git_switch', { projectId, ref: 'old' })).toMatchObject({ error: { code: 'CONFLICT' } });
  expect(repository.read('.env')).toBe('mine');
  for (const name of ['a b', '--force', 'a..b', '@{-1}'])
    expect(await berth.attempt('git_branch_create', { projectId, name })).toMatchObject({
      error: { code: 'VALIDATION_ERROR' },
    });
  await berth.call('git_branch_create', { projectId, name: 'topic' });
  repository.commit('Work', { 'a.txt': '1' });
  await berth.call('git_switch', { projectId, ref: 'main' });
  expect(await berth.attempt('git_branch_delete', { projectId, name: 'topic' })).toMatchObject({
    error: { code: 'CONFLICT' },
  });
  await berth.call('git_branch_delete', { projectId, name: 'topic', force: true });
  expect((await berth.call('git_branch_list', { projectId })).branches.map(({ name }) => name).sort()).toEqual([
    'main',
    'old',
  ]);
});

test('a stash takes untracked files along and brings them back', async () => {
  const { repository, projectId } = await openRepository(berth, { 'a.txt': '1' });
  expect(await berth.attempt('git_stash', { projectId })).toMatchObject({ error: { code: 'NOT_FOUND' } });
  repository.write({ 'a.txt': '2', 'new.txt': 'n' });
  const { commit } = await berth.call('git_stash', { projectId, message: 'Later' });
  expect(await berth.call('git_status', { projectId })).toMatchObject({ stashes: 1, files: [] });
  await berth.call('git_stash_apply', { projectId, stash: commit, keep: true });
  expect([repository.read('a.txt'), repository.read('new.txt')]).toEqual(['2', 'n']);
  expect((await berth.call('git_stash_list', { projectId })).stashes).toMatchObject([
    { commit, message: 'On main: Later' },
  ]);
  await berth.call('git_stash_drop', { projectId });
  expect((await berth.call('git_stash_list', { projectId })).stashes).toEqual([]);
});

test('a clone reports progress, and pushes, fetches and pulls', async () => {
  const origin = TestRepository.create({ 'a.txt': '1' });
  origin.git('config', 'receive.denyCurrentBranch', 'updateInstead');
  origin.git('branch', 'theirs');
  const [url, path] = [`file://${origin.path}`, join(scratchFolder(), 'new/clone')];
  const events: unknown[] = [];
  const { projectId } = await berth.call('git_clone', { url, path }, { onProgress: (event) => events.push(event) });
  expect(events).toContainEqual(expect.objectContaining({ message: expect.stringMatching(/objects/), total: 3 }));
  expect(await berth.attempt('git_clone', { url, path })).toMatchObject({ error: { code: 'CONFLICT' } });

  const clone = new TestRepository(path);
  clone.identify();
  clone.commit('Mine', { 'mine.txt': '1' });
  origin.commit('Theirs', { 'theirs.txt': '1' });
  expect(await berth.attempt('git_push', { projectId })).toMatchObject({
    error: { message: expect.stringContaining('Pull first') },
  });
  await berth.call('git_fetch', { projectId });
  expect(await berth.call('git_status', { projectId })).toMatchObject({ ahead: 1, behind: 1, upstream: 'origin/main' });
  expect(await berth.attempt('git_push', { projectId, force: true })).toMatchObject({ ok: false });
  await berth.call('git_pull', { projectId });
  await berth.call('git_push', { projectId });
  expect(origin.read('mine.txt')).toBe('1');
  expect(await berth.attempt('git_push', { projectId, remote: origin.path })).toMatchObject({
    error: { code: 'NOT_FOUND' },
  });

  await berth.call('git_switch', { projectId, ref: 'origin/theirs' });
  expect(await berth.call('git_status', { projectId })).toMatchObject({ branch: 'theirs', upstream: 'origin/theirs' });
  await berth.call('git_branch_create', { projectId, name: 'fresh' });
  await berth.call('git_push', { projectId });
  expect((await berth.call('git_status', { projectId })).upstream).toBe('origin/fresh');
});

async function cloned(files: Record<string, string>) {
  const origin = TestRepository.create(files);
  const path = join(scratchFolder(), 'clone');
  const { projectId } = await berth.call('git_clone', { url: `file://${origin.path}`, path });
  const clone = new TestRepository(path);
  clone.identify();
  return { origin, clone, projectId };
}

test('a pull or a merge keeps an ignored file that the other side has begun to track', async () => {
  const { origin, clone, projectId } = await cloned({ '.gitignore': 'local/\nconfig\n' });
  origin.write({ 'local/é 1.json': 'theirs', 'config/a': '' });
  origin.git('add', '--force', 'local', 'config');
  origin.commit('Track it');
  clone.commit('Mine', { 'mine.txt': '1', 'local/é 1.json': 'mine', config: 'mine' });
  for (const [name, args] of [
    ['git_pull', {}],
    ['git_pull', { rebase: true }],
    ['git_merge', { ref: 'origin/main' }],
  ] as const)
    await expect(berth.call(name, { projectId, ...args })).rejects.toThrow('your ignored config, local/é 1.json');
  expect(clone.read('local/é 1.json')).toBe('mine');
});

test("a pull follows git's settings, a rewritten upstream and a deleted one", async () => {
  const { origin, clone, projectId } = await cloned({ 'a.txt': '1' });
  const subjects = () => clone.git('log', '--format=%s').trim().split('\n');
  origin.commit('Dropped', { 'dropped.txt': '1' });
  await berth.call('git_pull', { projectId });
  origin.git('reset', '--hard', 'HEAD^');
  origin.commit('Theirs', { 'b.txt': '1' });
  clone.commit('Mine', { 'c.txt': '1' });
  clone.git('config', 'pull.ff', 'only');
  expect((await berth.attempt('git_pull', { projectId })).ok).toBe(false);
  clone.git('config', '--unset', 'pull.ff');
  clone.git('config', 'pull.rebase', 'yes');
  await berth.call('git_pull', { projectId });
  expect(subjects()).toEqual(['Mine', 'Theirs', 'First']);
  origin.commit('Later', { 'd.txt': '1' });
  await berth.call('git_pull', { projectId, rebase: false });
  expect(subjects()[0]).toMatch(/^Merge branch 'main' of /);
  origin.git('branch', '--move', 'renamed');
  await expect(berth.call('git_pull', { projectId })).rejects.toThrow('no longer on origin');
});

test('a pull that rebases needs no remote-tracking branch, and runs post-merge when it only moves forward', async () => {
  const { origin, clone, projectId } = await cloned({ 'a.txt': '1' });
  clone.git('config', 'remote.origin.fetch', '+refs/heads/other:refs/remotes/origin/other');
  origin.git('branch', 'other');
  clone.script('.git/hooks/post-merge', 'echo ran > .git/merged');
  origin.commit('Theirs', { 'b.txt': '1' });
  await berth.call('git_pull', { projectId, rebase: true });
  expect(clone.read('.git/merged')).toBe('ran\n');
  origin.commit('Later', { 'c.txt': '1' });
  clone.commit('Mine', { 'd.txt': '1' });
  await berth.call('git_pull', { projectId, rebase: true });
  expect(clone.git('log', '--format=%s')).toBe('Mine\nLater\nTheirs\nFirst\n');
});

test('a remote branch leads to the local one of its name, and a worktree of it has its commits', async () => {
  const { origin, clone, projectId } = await cloned({ 'a.txt': '1' });
  origin.git('switch', '--create', 'theirs');
  origin.commit('Theirs', { 'a.txt': '2' });
  clone.git('fetch');
  clone.git('switch', '--create', 'feature', 'origin/main');
  await berth.call('git_switch', { projectId, ref: 'origin/main' });
  expect(clone.git('branch', '--show-current')).toBe('main\n');
  const made = await berth.call('git_worktree_create', { projectId, branch: 'theirs' });
  expect(new TestRepository(made.path).read('a.txt')).toBe('2');
  expect((await berth.call('git_status', { projectId: made.projectId })).upstream).toBe('origin/theirs');
});

test('a question from ssh fails at once when no window could answer it', async () => {
  const { repository, projectId } = await openRepository(berth, { 'a.txt': '1' });
  repository.git(
    'config',
    'core.sshCommand',
    repository.script('.git/ssh', '"$SSH_ASKPASS" "Enter passphrase for key:"; exit 255'),
  );
  repository.git('remote', 'add', 'origin', 'localhost:repository');
  expect(await berth.attempt('git_fetch', { projectId })).toMatchObject({
    error: { message: expect.stringContaining('“Enter passphrase for key:”, and no Berth window is open') },
  });
});
