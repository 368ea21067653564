import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { openRepository, TestRepository } from '../../testing/git.ts';
import { scratchFolder, startBerth, type TestBerth, until, writeFiles } from '../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
  await berth.call('settings_set', { key: 'checkpoints.maxFileMiB', value: 1 });
});

const LARGE = 'x'.repeat(1024 * 1024 + 1);

/** Every file's bytes and mode, and every link's target. */
function contentsOf(folder: string, prefix = ''): Record<string, string> {
  const entries = readdirSync(join(folder, prefix)).flatMap((name) => {
    const [path, absolute] = [prefix + name, join(folder, prefix, name)];
    const stats = lstatSync(absolute);
    if (stats.isDirectory()) return Object.entries(contentsOf(folder, `${path}/`));
    return [
      [
        path,
        stats.isSymbolicLink() ? `-> ${readlinkSync(absolute)}` : `${stats.mode} ${readFileSync(absolute, 'latin1')}`,
      ],
    ];
  });
  return Object.fromEntries(entries);
}

async function take(projectId: string) {
  return (await berth.call('checkpoint_create', { projectId })).checkpointId;
}

test('more files than one pack holds are all saved, and a line break in a name reads like any other', async () => {
  const files = Object.fromEntries(Array.from({ length: 5100 }, (_, index) => [`${index % 9}/${index}`, `${index}`]));
  const { projectId, path } = await berth.openProject({ ...files, 'two\nlines': 'old' });
  const checkpointId = await take(projectId);
  writeFiles(path, { '0/0': 'new', '8/998': 'new', 'two\nlines': 'new' });
  const sides = await berth.call('checkpoint_read_sides', { checkpointId, path: 'two\nlines' });
  expect(sides).toMatchObject({ before: { text: 'old' }, after: { text: 'new' } });
  const { changes } = await berth.call('checkpoint_restore', { checkpointId });
  expect(changes).toEqual(['0/0', '8/998', 'two\nlines'].map((path) => ({ path, change: 'modified' })));
  expect(readFileSync(join(path, '8/998'), 'utf8')).toBe('998');
});

test('a restore is exact whatever git would convert, is undone by its own checkpoint, and leaves .git alone', async () => {
  const { repository, projectId } = await openRepository(berth, {
    '.gitattributes': '* text eol=crlf ident\n',
    'lf.txt': 'a\nb\n',
  });
  const { path } = repository;
  repository.git('config', 'core.autocrlf', 'true');
  repository.write({
    'mixed.txt': 'a\r\nb\n$Id$\n',
    'é "q" *.bin': Buffer.from([0, 255, 13, 10]),
    '-dash/:x': '1',
    swap: 'file',
    private: 'p',
  });
  repository.script('run.sh', 'true');
  chmodSync(join(path, 'private'), 0o600);
  symlinkSync('lf.txt', join(path, 'link'));
  const before = contentsOf(path);
  const checkpointId = await take(projectId);

  for (const gone of ['-dash', 'swap', 'link', 'é "q" *.bin']) rmSync(join(path, gone), { recursive: true });
  repository.write({
    'mixed.txt': 'other',
    'lf.txt': 'a\nc\n',
    'swap/inner': 'folder',
    ':new/deep/file': 'n',
    private: 'q',
  });
  chmodSync(join(path, 'run.sh'), 0o644);
  const after = contentsOf(path);

  const preview = await berth.call('checkpoint_preview', { checkpointId });
  expect(contentsOf(path)).toEqual(after);
  const { undoCheckpointId, changes } = await berth.call('checkpoint_restore', { checkpointId });
  expect(changes).toEqual(preview.changes);
  expect(contentsOf(path)).toEqual(before);
  expect(existsSync(join(path, ':new'))).toBe(false);
  await berth.call('checkpoint_restore', { checkpointId: undoCheckpointId });
  expect(contentsOf(path)).toEqual(after);
});

test('any state of a folder that is no repository comes back', async () => {
  const { projectId, path } = await berth.openProject();
  const state = fc.dictionary(
    fc.constantFrom('a', 'b/c', 'b/d e', 'f/g/h', 'f/é', '*'),
    fc.constantFrom('', 'x', 'y', 'x\r\n'),
  );
  const become = (files: Record<string, string>, nested: boolean) => {
    for (const name of readdirSync(path)) rmSync(join(path, name), { recursive: true });
    writeFiles(
      path,
      Object.fromEntries(Object.entries(files).map(([name, text]) => [nested ? `${name}/in` : name, text])),
    );
    return contentsOf(path);
  };
  const property = fc.asyncProperty(state, state, fc.boolean(), async (first, second, nested) => {
    const before = become(first, false);
    const checkpointId = await take(projectId);
    const after = become(second, nested);
    const { undoCheckpointId } = await berth.call('checkpoint_restore', { checkpointId });
    expect(contentsOf(path)).toEqual(before);
    await berth.call('checkpoint_restore', { checkpointId: undoCheckpointId });
    expect(contentsOf(path)).toEqual(after);
  });
  await fc.assert(property, { seed: 6, numRuns: 10 });
});

test('an edit that keeps the size and the modification time is noticed', async () => {
  const { projectId, path } = await berth.openProject();
  const ids: string[] = [];
  for (const text of ['a', 'b', 'c']) {
    writeFiles(path, { file: text });
    utimesSync(join(path, 'file'), 1, 1);
    ids.push(await take(projectId));
  }
  for (const [at, toCheckpointId] of ids.slice(1).entries())
    expect((await berth.call('checkpoint_compare', { checkpointId: ids[at], toCheckpointId })).changes).toHaveLength(1);
});

test('a file whose name is not UTF-8 comes back under that name', async () => {
  const { projectId, path } = await berth.openProject();
  const file = Buffer.concat([Buffer.from(`${path}/caf`), Buffer.from([0xe9])]);
  writeFileSync(file, 'kept');
  const checkpointId = await take(projectId);
  rmSync(file);
  await berth.call('checkpoint_restore', { checkpointId });
  expect(readFileSync(file, 'utf8')).toBe('kept');
});

test('chosen files are restored alone, and two checkpoints can be compared', async () => {
  const { projectId, path } = await berth.openProject({ 'a.txt': '1\n', 'src/b.txt': '1\n' });
  const first = await take(projectId);
  writeFiles(path, { 'a.txt': '2\n', 'src/b.txt': '2\n', 'src/c.txt': 'new\n' });
  const second = await take(projectId);
  const { files, patch } = await berth.call('checkpoint_diff', { checkpointId: first, toCheckpointId: second });
  expect(files.map(({ path, change }) => `${change} ${path}`)).toEqual([
    'modified a.txt',
    'modified src/b.txt',
    'added src/c.txt',
  ]);
  expect(patch).toContain('-1\n+2\n');
  await berth.call('checkpoint_restore', { checkpointId: first, paths: ['src'] });
  expect(Object.values(contentsOf(path)).map((each) => each.slice(-2))).toEqual(['2\n', '1\n']);
  const typo = await berth.attempt('checkpoint_restore', { checkpointId: first, paths: ['scr'] });
  expect(typo).toMatchObject({ error: { code: 'NOT_FOUND' } });
  const outside = await berth.attempt('checkpoint_restore', { checkpointId: first, paths: ['../x'] });
  expect(outside).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
});

test('a restore leaves ignored files, large files and nested repositories as they are, and lists them', async () => {
  const { repository, projectId } = await openRepository(berth, {
    '.gitignore': '.env\n*.db\n',
    out: 'a file',
    'later.txt': 'old',
    grows: 'small',
  });
  const nested = new TestRepository(join(repository.path, 'nested'));
  repository.write({ '.env': 'secret', shrinks: LARGE, 'nested/file': 'old', 'forced.db': 'old' });
  repository.git('add', '--force', 'forced.db');
  repository.git('rm', '--cached', 'later.txt', 'out');
  nested.git('init');
  const { checkpointId, skipped } = await berth.call('checkpoint_create', { projectId });
  expect(skipped).toEqual([
    { path: 'nested', reason: 'repository' },
    { path: 'shrinks', reason: 'large' },
  ]);

  rmSync(join(repository.path, 'out'));
  const kept = {
    '.env': 'newer',
    'later.txt': 'now ignored',
    shrinks: 'small',
    grows: LARGE,
    'nested/file': 'new',
    'out/data.db': 'rows',
  };
  repository.write({ ...kept, '.gitignore': 'later.txt\n*.db\n', 'forced.db': 'new' });
  const { leftAlone } = await berth.call('checkpoint_restore', { checkpointId });
  for (const [path, text] of Object.entries(kept)) expect(repository.read(path) === text || path).toBe(true);
  expect(repository.read('forced.db')).toBe('old');
  expect(Object.fromEntries(leftAlone.map(({ path, reason }) => [path, reason]))).toEqual({
    '.env': 'ignored',
    'later.txt': 'ignored',
    shrinks: 'large',
    grows: 'large',
    nested: 'repository',
    out: 'blocked',
  });
});

test('a restore does not write through an ignored link that took the place of a folder', async () => {
  const { projectId, path } = await berth.openProject({ 'lib/a.txt': 'inside' });
  const elsewhere = scratchFolder({ 'a.txt': 'outside' });
  const checkpointId = await take(projectId);
  rmSync(join(path, 'lib'), { recursive: true });
  symlinkSync(elsewhere, join(path, 'lib'));
  writeFiles(path, { '.gitignore': 'lib\n' });
  expect((await berth.call('checkpoint_restore', { checkpointId })).leftAlone).toEqual([
    { path: 'lib/a.txt', reason: 'blocked' },
  ]);
  expect(readFileSync(join(path, 'lib/a.txt'), 'utf8')).toBe('outside');
});

test("a subfolder follows its repository's ignore rules, unless they ignore it whole", async () => {
  const repository = TestRepository.create({ '.gitignore': '*.log\nscratch/\n', 'app/a.txt': '1', 'other.txt': '1' });
  repository.write({ 'app/x.log': '1', 'scratch/a.txt': '1' });
  for (const folder of ['app', 'scratch']) {
    const { projectId } = await berth.call('project_open', { path: join(repository.path, folder) });
    const checkpointId = await take(projectId);
    repository.write({ [`${folder}/a.txt`]: '2', 'app/x.log': folder, 'other.txt': folder });
    expect((await berth.call('checkpoint_compare', { checkpointId })).changes).toEqual([
      { path: 'a.txt', change: 'modified' },
    ]);
  }
});

test("a delegate sees no secret's lines, restores none unasked, and reaches no other project's checkpoint", async () => {
  const { projectId, path } = await berth.openProject({
    '.env': 'KEY=old-secret\n',
    'a.txt': 'old\n',
    keys: 'a file\n',
  });
  const checkpointId = await take(projectId);
  rmSync(join(path, 'keys'));
  writeFiles(path, { '.env': 'KEY=new-secret\n', 'a.txt': 'new\n', 'keys/id_rsa': 'key-secret\n' });
  const agent = await berth.delegate(projectId, 'auto');
  const diff = await agent.call('checkpoint_diff', { checkpointId });
  expect(diff.withheld).toEqual(['.env', 'keys/id_rsa']);
  expect(diff.patch).toContain('+new');
  expect(diff.patch).not.toContain('secret');

  const restoring = agent.attempt('checkpoint_restore', { checkpointId });
  expect((await berth.answer(false)).needs).toContainEqual({ kind: 'secret', target: '.env' });
  expect(await restoring).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  await agent.call('checkpoint_restore', { checkpointId, paths: ['a.txt'] });
  expect(readFileSync(join(path, 'a.txt'), 'utf8')).toBe('old\n');

  const foreign = await take((await berth.openProject({ 'b.txt': '1' })).projectId);
  for (const [tool, args] of [
    ['checkpoint_restore', { checkpointId: foreign }],
    ['checkpoint_preview', { checkpointId: foreign }],
    ['checkpoint_diff', { checkpointId, toCheckpointId: foreign }],
  ] as const)
    expect(await agent.attempt(tool, args)).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
});

test('checkpoints are pruned by count and by size, and the rest survive a kill', async () => {
  const own = await startBerth();
  const { projectId, path } = await own.openProject();
  const labels = async (server: TestBerth) =>
    (await server.call('checkpoint_list', { projectId })).checkpoints.map(({ label }) => label).join();
  await own.call('settings_set', { key: 'checkpoints.keep', value: 3 });
  for (const label of ['1', '2', '3', '4']) await own.call('checkpoint_create', { projectId, label });
  await until(async () => (await labels(own)) === '4,3,2');

  await own.call('settings_set', { key: 'checkpoints.maxStoreMiB', value: 1 });
  const versions = [randomBytes(400_000), randomBytes(400_000), randomBytes(400_000)];
  for (const [at, bytes] of versions.entries()) {
    writeFileSync(join(path, 'data'), bytes);
    await own.call('checkpoint_create', { projectId, label: `v${at}` });
  }
  await until(async () => (await labels(own)) === 'v2,v1');
  const { checkpoints } = await own.call('checkpoint_list', { projectId });
  await own.call('checkpoint_compare', { checkpointId: checkpoints[0].checkpointId });
  const again = await own.restart('SIGKILL');
  await again.call('checkpoint_restore', { checkpointId: checkpoints[1].checkpointId });
  expect(readFileSync(join(path, 'data')).equals(versions[1])).toBe(true);
});
