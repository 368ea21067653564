import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth } from '../../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

const failure = (code) => ({ error: { code } });

test('creating and moving never overwrite, and stay in the project', async () => {
  const { projectId, path } = await berth.openProject({ 'a.txt': 'a', 'b.txt': 'b', 'src/c.txt': 'c' });
  await berth.call('workspace_create', { projectId, path: 'new/deep/é 1.ts' });
  expect(await berth.attempt('workspace_create', { projectId, path: 'a.txt' })).toMatchObject(failure('CONFLICT'));
  const move = (from, to) => berth.attempt('workspace_move', { projectId, from, to });
  expect(await move('a.txt', 'b.txt')).toMatchObject(failure('CONFLICT'));
  expect(await move('src', 'src/inner')).toMatchObject(failure('VALIDATION_ERROR'));
  expect(await move('.', 'other')).toMatchObject(failure('VALIDATION_ERROR'));
  expect(await move('a.txt', '../a.txt')).toMatchObject(failure('PERMISSION_DENIED'));
  expect(await move('missing', 'other')).toMatchObject(failure('NOT_FOUND'));
  const raced = await Promise.all([move('a.txt', 'same.txt'), move('b.txt', 'same.txt')]);
  expect(raced.filter(({ ok }) => ok)).toHaveLength(1);
  await move('src', 'new/lib');
  expect(readdirSync(join(path, 'new'), { recursive: true }).sort()).toEqual([
    'deep',
    'deep/é 1.ts',
    'lib',
    'lib/c.txt',
  ]);
});

test('a copy gets a free name, and keeps links as links', async () => {
  const { projectId, path } = await berth.openProject({ 'a.test.ts': 'a', 'v1.0/b.txt': 'b' });
  symlinkSync('b.txt', join(path, 'v1.0/link'));
  const copy = async (from) => (await berth.call('workspace_copy', { projectId, from })).path;
  expect([await copy('a.test.ts'), await copy('a copy.test.ts'), await copy('v1.0')]).toEqual([
    'a copy.test.ts',
    'a copy 2.test.ts',
    'v1.0 copy',
  ]);
  expect(readlinkSync(join(path, 'v1.0 copy/link'))).toBe('b.txt');
});

test('what is deleted can be restored after a restart, beside what took its name', async () => {
  const { projectId, path } = await berth.openProject({ 'a.txt': 'old', 'src/b.txt': 'b' });
  const outside = scratchFolder({ 'kept.txt': '' });
  symlinkSync(outside, join(path, 'link'));
  expect(await berth.attempt('workspace_delete', { projectId, paths: ['a.txt', 'missing'] })).toMatchObject(
    failure('NOT_FOUND'),
  );
  await berth.call('workspace_delete', { projectId, paths: ['src/b.txt', 'src', 'a.txt', 'link'] });
  expect(readdirSync(path)).toEqual([]);
  expect(existsSync(join(outside, 'kept.txt'))).toBe(true);
  berth = await berth.restart();
  writeFileSync(join(path, 'a.txt'), 'new');
  for (const { trashId } of (await berth.call('workspace_trash_list', { projectId })).items) {
    await berth.call('workspace_restore', { projectId, trashId });
  }
  expect(['a.txt', 'a copy.txt', 'src/b.txt'].map((name) => readFileSync(join(path, name), 'utf8'))).toEqual([
    'new',
    'old',
    'b',
  ]);
  expect((await berth.call('workspace_trash_list', { projectId })).items).toEqual([]);
  expect(await berth.attempt('workspace_restore', { projectId, trashId: '../x' })).toMatchObject(failure('NOT_FOUND'));
});

test('a delegate cannot rename a secret out of its guard, or remove a repository', async () => {
  const { projectId } = await berth.openProject({ '.env': 'KEY', 'app/.env': 'KEY', 'vendor/lib/.git/HEAD': '' });
  const agent = await berth.delegate(projectId, 'auto');
  for (const [tool, from, target] of [
    ['workspace_copy', '.env', '.env'],
    ['workspace_move', '.env', '.env'],
    ['workspace_copy', 'app', 'app/.env'],
  ]) {
    const result = agent.attempt(tool, { projectId, from, to: 'plain' });
    expect((await berth.answer(false)).needs).toContainEqual({ kind: 'secret', target });
    expect(await result).toMatchObject(failure('PERMISSION_DENIED'));
  }
  expect(await agent.attempt('workspace_delete', { projectId, paths: ['vendor'] })).toMatchObject(
    failure('PERMISSION_DENIED'),
  );
});

test('an upload appears only when whole, and what it replaces goes to the trash', async () => {
  const { projectId, path } = await berth.openProject({ 'a.bin': 'old' });
  const piece = { projectId, path: 'a.bin', base64: 'AAH/' };
  expect(await berth.attempt('workspace_upload', piece)).toMatchObject(failure('CONFLICT'));
  const { uploadId } = await berth.call('workspace_upload', { ...piece, ifExists: 'replace', more: true });
  expect(readFileSync(join(path, 'a.bin'), 'utf8')).toBe('old');
  await berth.call('workspace_upload', { ...piece, ifExists: 'replace', uploadId });
  expect([...readFileSync(join(path, 'a.bin'))]).toEqual([0, 1, 255, 0, 1, 255]);
  expect((await berth.call('workspace_trash_list', { projectId })).items).toMatchObject([{ path: 'a.bin' }]);
  expect(await berth.attempt('workspace_upload', { ...piece, uploadId })).toMatchObject(failure('NOT_FOUND'));
});
