import { join } from 'node:path';
import { scratchFolder } from '../../../lib/index.ts';
import type { Cases, Stage } from '../stage.ts';

/** Usually 5 projects and 20 tabs. */
export async function spaces(stage: Stage): Promise<Cases> {
  const { call, repeat, many, folder, paths, berth, afterwards } = stage;
  const { spaceId } = berth;
  const paneOf = (key: unknown) => ({
    spaceId,
    kind: 'file',
    key: `${key}`,
    title: `${key}`,
    params: { path: `${key}` },
  });
  const open = async (key: unknown): Promise<string> => (await call('space_open_pane', paneOf(key))).paneId;
  const others = await repeat(5, () => call('project_open', { path: scratchFolder() }));
  const paneIds = await repeat(20, (index) => open(paths[index]));
  const [paneId = ''] = paneIds;
  const crowded = scratchFolder(many(50, (index) => [`folder${index}/file`, '']));
  return {
    space_list: {},
    space_get: { spaceId },
    space_update: (turn) => ({ spaceId, name: `Space ${turn}`, position: turn % 2 ? 0 : others.length }),
    space_mark_shown: { spaceId },
    space_update_pane: (turn) => ({ paneId, title: `Title ${turn}` }),
    space_arrange: (turn) => ({
      spaceId,
      root: { groupId: 'group', paneIds, frontPaneId: paneIds[turn % paneIds.length] ?? '', size: 1 },
    }),
    space_open_pane: paneOf,
    space_close_panes: async (turn) => ({ paneIds: await repeat(2, (index) => open(`${turn}-${index}`)) }),
    space_close: async () => {
      const made = await call('space_create', { name: 'Passing' });
      await repeat(2, (index) => call('space_open_pane', { ...paneOf(index), ...made }));
      return made;
    },
    space_create: { name: 'New' },
    project_list: {},
    project_browse: { path: crowded },
    project_find: { path: join(folder, 'packages/part0') },
    project_locate: { folder, candidates: paths.slice(0, stage.size(10)) },
    project_open: () => {
      afterwards.push(() => call('space_mark_shown', { spaceId }));
      return { path: scratchFolder() };
    },
    project_forget: async () => {
      const opened = await call('project_open', { path: scratchFolder() });
      await call('space_close', { spaceId: opened.spaceId });
      return { projectId: opened.projectId };
    },
    project_create: () => ({ path: scratchFolder(), template: 'vite-react' }),
    template_list: {},
    template_discard: { template: 'vite-react' },
  };
}
