import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth } from '../../testing/index.ts';

let berth: TestBerth;

beforeAll(async () => {
  berth = await startBerth();
});

const newSpace = async (name = 'Scratch'): Promise<string> => (await berth.call('space_create', { name })).spaceId;

const open = (spaceId: string, key: string, more = {}) =>
  berth.call('space_open_pane', { spaceId, kind: 'note', key, title: key, ...more });

async function keysIn(spaceId: string): Promise<string[]> {
  const { panes, layout } = await berth.call('space_get', { spaceId });
  return layout.root.paneIds.map((id) => panes.find(({ paneId }) => paneId === id).key);
}

test('a folder opened many times at once gets one space', async () => {
  const { path, spaceId } = await berth.openProject();
  await berth.call('space_close', { spaceId });
  const opened = await Promise.all([1, 2, 3].map(() => berth.call('project_open', { path })));
  expect(new Set(opened.map((each) => each.spaceId)).size).toBe(1);
});

test('a preview is replaced in place by the next, until it is kept', async () => {
  const spaceId = await newSpace();
  await open(spaceId, 'a', { isPreview: true });
  await open(spaceId, 'b');
  await open(spaceId, 'c', { isPreview: true });
  expect(await keysIn(spaceId)).toEqual(['c', 'b']);
  await open(spaceId, 'c');
  await open(spaceId, 'd', { isPreview: true });
  expect(await keysIn(spaceId)).toEqual(['c', 'b', 'd']);
});

test('a window that has not heard of a tab yet cannot lose or cover it, nor bring back a closed one', async () => {
  const spaceId = await newSpace();
  const closed = await open(spaceId, 'a');
  await open(spaceId, 'b');
  const { layout } = await berth.call('space_get', { spaceId });
  const unheardOf = await open(spaceId, 'c');
  await berth.call('space_close_panes', { paneIds: [closed.paneId] });
  await berth.call('space_arrange', { spaceId, root: layout.root, activePaneId: layout.recentPaneIds[0] });
  expect(await keysIn(spaceId)).toEqual(['b', 'c']);
  expect((await berth.call('space_get', { spaceId })).layout.recentPaneIds[0]).toBe(unheardOf.paneId);
});

test('bad input is refused by name', async () => {
  const spaceId = await newSpace();
  let root: object = { groupId: 'g', paneIds: [], frontPaneId: 'p', size: 1 };
  for (let depth = 0; depth < 500; depth++) root = { direction: 'row', children: [root], size: 1 };
  const refusals = [
    ['space_update', { spaceId, name: '  ' }, 'VALIDATION_ERROR', 'name'],
    ['space_arrange', { spaceId, root }, 'VALIDATION_ERROR', 'root'],
    [
      'space_open_pane',
      { kind: 'a', key: '', title: '', params: { a: 'x'.repeat(70_000) } },
      'VALIDATION_ERROR',
      '64 KB',
    ],
    ['space_close', { spaceId: 'space_gone' }, 'NOT_FOUND', 'space_gone'],
    ['settings_set', { key: 'keyboard.shortcuts', value: { 'tab.close': ['Shift+W'] } }, 'VALIDATION_ERROR', 'typing'],
    ['settings_set', { key: 'keyboard.shortcuts', value: { 'tab.close': ['ctrl-w'] } }, 'VALIDATION_ERROR', 'ctrl-w'],
  ] as const;
  for (const [tool, args, code, words] of refusals) {
    expect(await berth.attempt(tool, args)).toMatchObject({ error: { code, message: expect.stringContaining(words) } });
  }
});

test('spaces, their order, tabs and splits survive kill -9', async () => {
  const spaceId = await newSpace('Kept');
  await berth.call('space_update', { spaceId, color: 'pink', position: 0 });
  const { paneId } = await open(spaceId, 'a', { params: { line: 3 } });
  await open(spaceId, 'b', { placement: 'bottom' });
  await berth.call('space_update_pane', { paneId, isPinned: true });
  const before = [await berth.call('space_list', {}), await berth.call('space_get', { spaceId })];
  expect(before[0].spaces[0]).toMatchObject({ name: 'Kept', color: 'pink' });
  berth = await berth.restart('SIGKILL');
  expect([await berth.call('space_list', {}), await berth.call('space_get', { spaceId })]).toEqual(before);
});
