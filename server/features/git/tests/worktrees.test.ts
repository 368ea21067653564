import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { openRepository, TestRepository } from '../../../testing/git.ts';
import { startBerth, type TestBerth } from '../../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

async function withWorktree() {
  const opened = await openRepository(berth, { '.gitignore': '.env\n*.db\nlocal/\n', 'a.txt': '1\n' });
  opened.repository.write({ '.env': 'KEY=1', 'main.db': 'rows', 'local/settings': 's' });
  const made = await berth.call('git_worktree_create', {
    projectId: opened.projectId,
    branch: 'try/it',
    copy: ['.env', 'local'],
  });
  return {
    ...opened,
    made,
    tree: new TestRepository(made.path),
    chosen: { projectId: opened.projectId, worktree: 'try/it' },
  };
}

test('a worktree has its own space, port and listed files, and is merged back and removed', async () => {
  const { repository, projectId, spaceId, made, tree, chosen } = await withWorktree();
  const second = await berth.call('git_worktree_create', { projectId, branch: 'second' });
  expect([made.copied, second.copied]).toEqual([['.env', 'local/settings'], ['.env']]);
  expect(made.spaceId).not.toBe(spaceId);
  expect(made.port).not.toBe(second.port);
  expect((await berth.call('shell_run', { projectId: made.projectId, command: 'echo $PORT' })).output.trim()).toBe(
    String(made.port),
  );

  tree.commit('Committed', { 'a.txt': '2\n' });
  tree.write({ 'new.txt': 'uncommitted\n' });
  const { files, patch } = await berth.call('git_worktree_diff', chosen);
  expect(files.map(({ path }) => path)).toEqual(['a.txt', 'new.txt']);
  expect(patch).toContain('+uncommitted');
  expect(tree.git('status', '--short')).toBe('?? new.txt\n');
  expect(await berth.attempt('git_worktree_merge', chosen)).toMatchObject({
    error: { message: expect.stringContaining('new.txt') },
  });
  const open = { projectId: made.projectId, path: 'a.txt' };
  await berth.call('draft_write', { ...open, text: 'unsaved\n' });
  await expect(berth.call('git_worktree_merge', { ...chosen, message: 'x' })).rejects.toThrow('unsaved text in a.txt');
  await berth.call('draft_discard', open);
  await berth.call('git_worktree_merge', { ...chosen, message: 'The rest' });
  expect(repository.read('new.txt')).toBe('uncommitted\n');

  expect(await berth.call('git_worktree_remove', chosen)).toEqual({ keptBranch: null });
  expect(existsSync(made.path)).toBe(false);
  expect((await berth.call('project_list', {})).projects).not.toContainEqual(
    expect.objectContaining({ path: made.path }),
  );
  expect((await berth.call('git_worktree_list', { projectId })).worktrees.map(({ branch }) => branch)).toEqual([
    'main',
    'second',
  ]);
});

test('removal takes only the losses that were listed, and keeps a branch that is not merged', async () => {
  const { made, tree, chosen } = await withWorktree();
  tree.commit('Not merged', { 'a.txt': '2\n' });
  tree.write({ 'draft.txt': 'd', '.env': 'KEY=2', 'dev.db': 'rows', 'local/more': 'm' });
  const { confirmation, ...losses } = await berth.call('git_worktree_losses', chosen);
  expect(losses).toEqual({
    uncommitted: ['draft.txt'],
    ignored: ['.env', 'dev.db', 'local/more'],
    commits: [],
    submodules: [],
  });
  expect(await berth.attempt('git_worktree_remove', chosen)).toMatchObject({
    error: { code: 'CONFLICT', message: expect.stringContaining('dev.db') },
  });
  tree.write({ 'late.txt': 'l' });
  expect(await berth.attempt('git_worktree_remove', { ...chosen, confirmation })).toMatchObject({
    error: { code: 'CONFLICT' },
  });
  expect(existsSync(join(made.path, 'late.txt'))).toBe(true);
  const latest = (await berth.call('git_worktree_losses', chosen)).confirmation!;
  expect(await berth.call('git_worktree_remove', { ...chosen, confirmation: latest })).toEqual({
    keptBranch: 'try/it',
  });
});

test('commits on a detached HEAD count as losses', async () => {
  const { projectId, made, tree } = await withWorktree();
  tree.git('switch', '--detach');
  tree.commit('Adrift', { 'a.txt': '2\n' });
  const { commits } = await berth.call('git_worktree_losses', { projectId, worktree: made.path });
  expect(commits).toEqual([expect.stringContaining('Adrift')]);
});
