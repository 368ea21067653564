import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { defer, scratchFolder, until, writeFiles } from '../../testing/index.ts';
import { ProjectWatch } from './project-watch.ts';

async function watching(files) {
  const root = join(scratchFolder(), 'project');
  writeFiles(root, files);
  const seen = { status: '', batches: [] };
  const watch = new ProjectWatch(
    root,
    ({ status }) => Object.assign(seen, { status }),
    (error) => {
      throw error;
    },
  );
  defer(() => watch.close());
  watch.changed.on((batch) => seen.batches.push(batch));
  await until(() => seen.batches.pop()?.rescan);
  const changes = () => seen.batches.flatMap((batch) => batch.changes);
  const heard = (path, type) =>
    until(() => changes().some((each) => each.path === path && (!type || each.type === type)));
  return { root, seen, changes, heard };
}

test('reports changes, but none within ignored folders', async () => {
  const { root, seen, changes, heard } = await watching({
    '.gitignore': 'dist\n.env',
    'dist/a.js': '',
    'a.txt': '',
    '.git/HEAD': '',
  });
  writeFiles(root, { 'node_modules/lib/index.js': '', 'dist/b.js': '', '.git/HEAD': 'x', '.env': '' });
  await heard('node_modules', 'created');
  rmSync(join(root, 'a.txt'));
  await heard('a.txt', 'deleted');
  expect(new Set(changes().map(({ path }) => path))).toEqual(new Set(['node_modules', '.env', 'a.txt']));
  expect(seen.batches.some(({ git }) => git)).toBe(true);
});

test('follows folders that were made in one go, or moved', async () => {
  const { root, heard } = await watching({ 'old/deep/a.txt': '' });
  writeFiles(root, { 'one/two/three/b.txt': '' });
  renameSync(join(root, 'old'), join(root, 'new'));
  await heard('one/two/three/b.txt', 'created');
  await heard('new/deep/a.txt', 'created');
  writeFiles(root, { 'one/two/three/c.txt': '', 'new/deep/d.txt': '' });
  await heard('one/two/three/c.txt');
  await heard('new/deep/d.txt');
});

test('asks for a rescan instead of listing a flood, and goes on', async () => {
  const { root, seen, changes, heard } = await watching({ 'a.txt': '' });
  const flood = scratchFolder(Object.fromEntries(Array.from({ length: 2100 }, (_, index) => [`many/${index}`, ''])));
  renameSync(join(flood, 'many'), join(root, 'many'));
  await until(() => seen.batches.some(({ rescan }) => rescan));
  expect(changes()).toEqual([]);
  writeFileSync(join(root, 'many/last'), '');
  await heard('many/last');
});

test("says when the project's folder is gone, and resumes when it is back", async () => {
  const { root, seen, heard } = await watching({ 'a.txt': '' });
  renameSync(root, `${root}-moved`);
  await until(() => seen.status === 'missing');
  mkdirSync(root);
  await until(() => seen.status === 'live');
  writeFileSync(join(root, 'b.txt'), '');
  await heard('b.txt');
});
