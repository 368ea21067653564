import { existsSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { openRepository, TestRepository } from '../../../testing/git.ts';
import { scratchFolder, startBerth, type TestBerth } from '../../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

test("looking at a repository runs no program that its config, or a submodule's, names", async () => {
  const files = { '.gitattributes': '*.txt filter=a=b diff=own\n*.md filter=long\n', 'a.txt': '1\n', 'b.md': '1\n' };
  const { repository, projectId } = await openRepository(berth, files);
  repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', TestRepository.create(files).path, 'lib');
  repository.commit('Add lib');
  const marker = join(scratchFolder(), 'ran');
  const program = repository.script('.git/hooks/post-index-change', `touch ${marker}`);
  const keys = [
    'core.fsmonitor',
    'filter.a=b.clean',
    'filter.long.process',
    'diff.own.textconv',
    'diff.own.command',
    'diff.external',
  ];
  for (const key of keys) repository.git('config', key, program);
  repository.git('config', 'filter.long.required', 'true');
  repository.git('config', 'diff.submodule', 'diff');
  repository.git('-C', 'lib', 'config', 'filter.long.clean', program);
  repository.write({ 'a.txt': '2\n', 'b.md': '2\n', 'lib/b.md': '2\n' });
  utimesSync(join(repository.path, '.gitattributes'), 1, 1);

  expect((await berth.call('git_status', { projectId })).files).toHaveLength(2);
  expect((await berth.call('git_diff', { projectId })).files.map(({ path }) => path)).toEqual(['a.txt', 'b.md']);
  await berth.call('git_show', { projectId, ref: 'HEAD~' });
  await berth.call('git_log', { projectId, path: 'a.txt' });
  await berth.call('git_blame', { projectId, path: 'a.txt' });
  await berth.call('git_read_sides', { projectId, path: 'a.txt', from: 'HEAD', to: ':working' });
  await berth.call('checkpoint_create', { projectId });
  expect(existsSync(marker)).toBe(false);
  await berth.call('git_stage', { projectId, paths: ['a.txt'] });
  expect(existsSync(marker)).toBe(true);
});

test.each([
  ['its config', '[FILTER "late"]\nclean = PROGRAM\n', ''],
  ['a file that its config includes', '[Include]\npath = more\n', '[filter "late"]\nclean = PROGRAM\n'],
])('a filter that a repository gains in %s after the first look is not run either', async (_, config, more) => {
  const { repository, projectId } = await openRepository(berth, { '.gitattributes': '* filter=late\n', 'a.txt': '1' });
  await berth.call('git_status', { projectId });
  const marker = join(scratchFolder(), 'ran');
  const program = repository.script('.git/clean', `touch ${marker}; cat`);
  repository.write({
    '.git/config': repository.read('.git/config') + config.replace('PROGRAM', program),
    '.git/more': more.replace('PROGRAM', program),
    'a.txt': '2',
  });
  expect((await berth.call('git_diff', { projectId })).patch).toContain('+2');
  expect(existsSync(marker)).toBe(false);
  await berth.call('git_stage', { projectId });
  expect(existsSync(marker)).toBe(true);
});

test('a repository that is moved elsewhere, or removed, after the first look is followed', async () => {
  const { repository, projectId } = await openRepository(berth, { 'a.txt': '1' });
  await berth.call('git_status', { projectId });
  const elsewhere = join(scratchFolder(), 'moved.git');
  repository.git('init', '--quiet', `--separate-git-dir=${elsewhere}`);
  writeFileSync(join(elsewhere, 'MERGE_HEAD'), repository.git('rev-parse', 'HEAD'));
  expect(await berth.call('git_status', { projectId })).toMatchObject({ operation: 'merge' });
  rmSync(join(repository.path, '.git'));
  await expect(berth.call('git_status', { projectId })).rejects.toThrow('Make it one with git_init');
});

test('a secret file reaches a delegate through no diff, commit, stash or blame', async () => {
  const { repository, projectId } = await openRepository(berth, {
    '.env': 'hush-1\n',
    id_rsa: 'hush-2\n'.repeat(9),
    'a.txt': 'plain-1\n',
  });
  repository.git('mv', 'id_rsa', 'moved.txt');
  repository.commit('Move', { 'moved.txt': `${'hush-2\n'.repeat(9)}more\n`, 'a.txt': 'plain-2\n' });
  repository.write({ '.env': 'hush-3\n', 'a.txt': 'plain-3\n', 'new/.env.local': 'hush-4\n', 'new/b.txt': 'plain\n' });
  repository.git('stash', '--include-untracked');
  repository.write({ '.env': 'hush-5\n', 'a.txt': 'plain-4\n' });
  repository.git('add', '--all');
  repository.write({ '.env': 'hush-6\n', 'a.txt': 'plain-5\n' });

  const agent = await berth.delegate(projectId, 'auto');
  const views = [
    ...[
      {},
      { staged: true },
      { from: 'HEAD~' },
      { from: 'HEAD~', to: 'stash' },
      { from: 'HEAD~', paths: ['moved.txt', 'a.txt'] },
      { paths: ['.env', 'a.txt'] },
    ].map((args) => ['git_diff', args] as const),
    ...['HEAD', 'HEAD~', 'stash@{0}', 'stash^2^', 'stash^3'].map((ref) => ['git_show', { ref }] as const),
  ];
  for (const [tool, args] of views) {
    const [seen, whole] = [await agent.call(tool, args as never), await berth.call(tool, { projectId, ...args })];
    expect(whole.patch).toContain('hush');
    expect(seen.patch).toContain('plain');
    expect(JSON.stringify(seen)).not.toContain('hush');
  }
  const blob = repository.git('rev-parse', 'HEAD:.env').trim();
  for (const ref of ['HEAD:.env', ':.env', blob, '--output=x'])
    expect(await agent.attempt('git_show', { ref })).toMatchObject({ error: { code: 'NOT_FOUND' } });

  for (const [tool, args] of [
    ['git_blame', { path: '.env' }],
    ['git_stage', {}],
    ['git_discard', { paths: ['.'] }],
  ] as const) {
    const attempt = agent.attempt(tool, args);
    expect((await berth.answer(false)).needs).toEqual([{ kind: 'secret', target: '.env' }]);
    expect(await attempt).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  }
  expect(await agent.attempt('git_push', { force: true })).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
});

test("Berth's data folder inside a project is neither listed, stashed, discarded nor restored", async () => {
  const repository = TestRepository.create({ 'a.txt': '1' });
  const inner = await startBerth({ home: join(repository.path, 'data') });
  const { projectId } = await inner.call('project_open', { path: repository.path });
  const { checkpointId } = await inner.call('checkpoint_create', { projectId });
  repository.write({ 'a.txt': '2', 'data/kept': '' });
  expect((await inner.call('git_status', { projectId })).files).toMatchObject([{ path: 'a.txt' }]);
  await inner.call('git_stash', { projectId });
  await inner.call('git_stash_apply', { projectId });
  await inner.call('git_discard', { projectId, paths: ['.'] });
  expect((await inner.call('checkpoint_restore', { checkpointId })).changes).toEqual([]);
  expect(existsSync(join(repository.path, 'data/kept'))).toBe(true);
});

test("a delegate's commit is put to the user with its message and diff", async () => {
  const { repository, projectId } = await openRepository(berth, { 'a.txt': '1\n' });
  repository.write({ 'a.txt': '2\n' });
  repository.git('add', '--all');
  const committing = (await berth.delegate(projectId)).call('git_commit', { message: 'Count on' } as never);
  expect((await berth.answer(true)).preview).toMatchObject({ code: 'Count on', diff: expect.stringContaining('+2') });
  expect((await committing).commit).toBe(repository.git('rev-parse', 'HEAD').trim());
});
