import { randomBytes } from 'node:crypto';
import { chmodSync, linkSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { startBerth, writeFiles } from '../server/testing/index.ts';
import { Namespace } from './testing/namespace.ts';

const noise = () => randomBytes(40_000).toString('base64');

/** A project on a small disk that has gone from `earlier`, of which there is a checkpoint, to `later`. */
async function changedProject(earlier: Record<string, string>, later: Record<string, string>) {
  const namespace = await Namespace.create();
  const disk = namespace.mountDisk(4);
  const root = join(disk.outside, 'project');
  writeFiles(root, earlier);
  const berth = await startBerth({ node: namespace.node });
  const { projectId } = await berth.call('project_open', { path: join(disk.path, 'project') });
  const { checkpointId } = await berth.call('checkpoint_create', { projectId, label: 'Earlier' });
  writeFiles(root, later);
  const files = () =>
    Object.fromEntries(readdirSync(root).map((name) => [name, readFileSync(join(root, name), 'utf8')]));
  const restore = (id = checkpointId) => berth.attempt('checkpoint_restore', { checkpointId: id });
  return { disk, root, files, restore };
}

test('a restore that cannot fit changes nothing, and works once there is room', async () => {
  const earlier = { 'a.txt': noise(), 'b.txt': noise() };
  const later = { 'a.txt': 'one', 'b.txt': 'two', 'new.txt': 'three' };
  const { disk, files, restore } = await changedProject(earlier, later);
  disk.fill();
  expect((await restore()).error.message).toMatch(/^Nothing was restored: .* is full\. Free some space, 1 MiB or more/);
  expect(files()).toEqual(later);
  disk.free();
  await restore();
  expect(files()).toEqual(earlier);
});

test('a restore that makes its own room works on a full disk', async () => {
  const earlier = { 'a.txt': noise() };
  const { disk, files, restore } = await changedProject(earlier, { 'a.txt': 'one', 'dump.txt': noise() + noise() });
  disk.fill();
  await restore();
  expect(files()).toEqual(earlier);
});

test('a restore that stops part of the way loses nothing, keeps files private, and says how to go on or back', async () => {
  const earlier = { 'a.txt': 'private', 'b.txt': noise() };
  const later = { 'a.txt': 'still private', 'b.txt': noise(), 'new.txt': 'three' };
  const { disk, root, files, restore } = await changedProject(earlier, later);
  chmodSync(join(root, 'a.txt'), 0o600);
  // With a second name, the file's old content keeps the room that the restore counts on.
  linkSync(join(root, 'b.txt'), join(disk.outside, 'held'));
  disk.fill();
  const { message } = (await restore()).error;
  expect(files()['b.txt'].length).toBeLessThan(later['b.txt'].length);
  expect(statSync(join(root, 'a.txt')).mode & 0o777).toBe(0o600);
  expect(message).toMatch(/part of the way.*restore it again to finish.*Before restoring “Earlier”.*Free some space/s);

  disk.free();
  await restore();
  expect(files()).toEqual(earlier);
  await restore(/checkpoint_\w+/.exec(message)[0]);
  expect(files()).toEqual(later);
});
