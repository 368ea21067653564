import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { findFiles } from '../../protocol/files/find-files.ts';
import { scratchFolder, startBerth, type TestBerth, until } from '../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

const find = async (projectId, query) =>
  (await berth.call('workspace_find_files', { projectId, query })).files.map(({ path }) => path);

test('lists folders first, numbers by value, and marks what is ignored', async () => {
  const { projectId } = await berth.openProject({
    '.gitignore': '\ufeffdist/\r\n*.log\r\n',
    'b10.txt': '',
    'b2.txt': '',
    'dist/out.js': '',
    'src/.gitignore': '!kept.log',
    'src/kept.log': '',
    'src/other.log': '',
  });
  expect((await berth.call('workspace_list', { projectId, depth: 3 })).entries).toEqual([
    { path: 'dist', kind: 'folder', ignored: true },
    { path: 'src', kind: 'folder' },
    { path: 'src/.gitignore', kind: 'file' },
    { path: 'src/kept.log', kind: 'file' },
    { path: 'src/other.log', kind: 'file', ignored: true },
    { path: '.gitignore', kind: 'file' },
    { path: 'b2.txt', kind: 'file' },
    { path: 'b10.txt', kind: 'file' },
  ]);
  const cut = await berth.call('workspace_list', { projectId, depth: 3, limit: 5 });
  expect(cut.truncated).toBe(true);
  expect(cut.entries.map(({ path }) => path)).toEqual(['dist', 'src', '.gitignore', 'b2.txt', 'b10.txt']);
});

test('never follows a link out of the project', async () => {
  const { projectId, path } = await berth.openProject({ 'real/a.txt': '' });
  symlinkSync(scratchFolder({ 'private.txt': 'needle' }), join(path, 'out'));
  symlinkSync('real', join(path, 'alias'));
  symlinkSync('nowhere', join(path, 'dangling'));
  expect((await berth.call('workspace_list', { projectId, depth: 5 })).entries).toEqual([
    { path: 'alias', kind: 'folder', link: 'inside' },
    { path: 'real', kind: 'folder' },
    { path: 'real/a.txt', kind: 'file' },
    { path: 'dangling', kind: 'file', link: 'broken' },
    { path: 'out', kind: 'file', link: 'outside' },
  ]);
  const refused = { error: { code: 'PERMISSION_DENIED' } };
  expect(await berth.attempt('workspace_list', { projectId, path: 'out' })).toMatchObject(refused);
  expect(await berth.attempt('workspace_search', { projectId, query: 'needle', path: 'out' })).toMatchObject(refused);
  expect(await berth.attempt('workspace_download', { projectId, paths: ['out'] })).toMatchObject(refused);
  expect((await berth.call('workspace_search', { projectId, query: 'needle' })).matches).toEqual([]);
  expect(await find(projectId, 'private')).toEqual([]);
});

test('the rules of a repository around the project apply, unless they hide it whole', async () => {
  const outer = scratchFolder({ '.gitignore': '*.log\n/left', 'app/a.log': '', 'app/a.ts': '', 'left/b.ts': '' });
  execFileSync('git', ['init', '-q'], { cwd: outer });
  const inside = await berth.call('project_open', { path: join(outer, 'app') });
  expect(await find(inside.projectId, 'a')).toEqual(['a.ts']);
  const left = await berth.call('project_open', { path: join(outer, 'left') });
  expect(await find(left.projectId, 'b')).toEqual(['b.ts']);
  expect((await berth.call('workspace_list', { projectId: left.projectId })).entries).toEqual([
    { path: 'b.ts', kind: 'file' },
  ]);
});

test('finds files by scattered letters, names first, and follows the disk', async () => {
  const { projectId, path } = await berth.openProject({
    '.gitignore': '.env',
    '.env': '',
    'node_modules/user/UserController.js': '',
    'src/UserController.ts': '',
    'user/control/list.ts': '',
    'docs/Résumé 2.md': '',
  });
  expect(await find(projectId, 'usrctl')).toEqual(['src/UserController.ts', 'user/control/list.ts']);
  expect(await find(projectId, 'resume')).toEqual(['docs/Résumé 2.md']);
  expect(await find(projectId, 'list user')).toEqual(['user/control/list.ts']);
  expect(await find(projectId, '.env')).toEqual(['.env']);
  writeFileSync(join(path, 'src/fresh.ts'), '');
  await until(async () => (await find(projectId, 'fresh')).includes('src/fresh.ts'));
});

test("a file's own name finds it first, however many others match", () => {
  const crowd = Array.from({ length: 3000 }, (_, index) => `a/abcabcabcabcabc${index}.ts`);
  fc.assert(
    fc.property(fc.stringMatching(/^[abc]{1,5}$/), (name) => {
      expect(findFiles([...crowd, `z/${name}.ts`], `${name}.ts`, 1)[0]?.path).toBe(`z/${name}.ts`);
    }),
    { seed: 1, numRuns: 15 },
  );
});

test('downloads a file as it is, and a folder as an archive without its links', async () => {
  const { projectId, path } = await berth.openProject({ 'docs/é 1.txt': 'one', 'docs/deep/b.txt': 'two' });
  symlinkSync(scratchFolder({ 'private.txt': '' }), join(path, 'docs/out'));
  const file = await fetch((await berth.call('workspace_download', { projectId, paths: ['docs/é 1.txt'] })).url);
  expect(file.headers.get('content-disposition')).toBe("attachment; filename*=UTF-8''%C3%A9%201.txt");
  expect(await file.text()).toBe('one');
  const { url, name } = await berth.call('workspace_download', { projectId, paths: ['docs'] });
  const cwd = scratchFolder({ [name]: new Uint8Array(await (await fetch(url)).arrayBuffer()) });
  execFileSync('python3', ['-m', 'zipfile', '-e', 'docs.zip', '.'], { cwd });
  expect(readFileSync(join(cwd, 'docs/deep/b.txt'), 'utf8')).toBe('two');
  expect(execFileSync('ls', ['docs'], { cwd, encoding: 'utf8' })).toBe('deep\né 1.txt\n');
});
