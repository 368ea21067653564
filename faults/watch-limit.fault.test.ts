import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { scratchFolder, startBerth, until, writeFiles } from '../server/testing/index.ts';
import { follow, openCalls } from './testing/clients.ts';
import { loggedErrors } from './testing/log.ts';
import { Namespace } from './testing/namespace.ts';
import { readProc } from './testing/processes.ts';

const WATCHES = 20;
const folders = (parent: string) =>
  Object.fromEntries(Array.from({ length: 3 * WATCHES }, (_, index) => [`${parent}${index}/a.txt`, '']));

async function watching(files: Record<string, string>) {
  const namespace = await Namespace.create();
  namespace.limitWatches(WATCHES);
  const berth = await startBerth({ node: namespace.node });
  const path = scratchFolder(files);
  const { projectId } = await berth.call('project_open', { path });
  follow(await openCalls(berth), 'treeUpdates', projectId);
  const stateBecomes = (status: string) =>
    until(async () => {
      const [state] = (await berth.call('app_state', { name: 'watchStates' })).items;
      expect(state).toMatchObject({ status });
      return state;
    }, 60_000);
  const notices = async (file: string) => {
    await berth.call('workspace_find_files', { projectId, query: file });
    writeFiles(path, { [file]: '' });
    const find = () => berth.call('workspace_find_files', { projectId, query: file });
    await until(async () => JSON.stringify(await find()).includes(file));
  };
  return { namespace, berth, path, stateBecomes, notices };
}

test('a project with too many folders says so, still follows the disk, and is watched once the limit is raised', async () => {
  const { namespace, berth, stateBecomes, notices } = await watching(folders('folder'));
  expect((await stateBecomes('limited')).message).toContain('max_user_watches');
  await notices('folder59/late.txt');
  namespace.limitWatches(1000);
  await stateBecomes('live');
  await notices('folder58/later.txt');
  expect(loggedErrors(berth)).toEqual([]);
});

test.each([
  ['at once', (path: string) => writeFiles(path, folders('new/folder'))],
  ['side by side', (path: string) => writeFiles(path, folders('folder'))],
])('so does one that outgrows the limit by folders made %s', async (_, grow) => {
  const { berth, path, stateBecomes, notices } = await watching({ 'a.txt': '' });
  await stateBecomes('live');
  grow(path);
  await stateBecomes('limited');
  mkdirSync(join(path, 'last'));
  await notices('last/late.txt');
  expect(loggedErrors(berth)).toEqual([]);
});

test("a project that does not fit leaves the watches to other projects and the user's programs", async () => {
  const { berth, stateBecomes, notices } = await watching({ 'a.txt': '' });
  await stateBecomes('live');
  follow(await openCalls(berth), 'treeUpdates', (await berth.openProject(folders('folder'))).projectId);
  const statuses = async () =>
    (await berth.call('app_state', { name: 'watchStates' })).items.map((each) => each.status);
  await until(async () => (await statuses()).includes('limited'));
  await notices('late.txt');
  const { pid } = berth.instance;
  const held = () =>
    readdirSync(`/proc/${pid}/fdinfo`).flatMap((fd) => readProc(pid, `fdinfo/${fd}`).match(/^inotify/gm) ?? []);
  await until(() => held().length === 1);
  await notices('later.txt');
  expect(await statuses()).toEqual(['live', 'limited']);
});
