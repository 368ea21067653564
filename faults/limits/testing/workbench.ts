import { until } from '../../../server/testing/index.ts';
import { counts, cuts, KIB, refuses, type Trial, times } from './trial.ts';

const splits = (depth: number): object =>
  depth === 0
    ? { groupId: 'group', paneIds: [], frontPaneId: 'none', size: 1 }
    : { direction: 'row', size: 1, children: [splits(depth - 1)] };

export const WORKBENCH_TRIALS: Trial[] = [
  counts('workbench: Tabs in a space', 1000, ({ attempt, spaceId }, index) =>
    attempt('space_open_pane', { spaceId, kind: 'editor', key: `${index}`, title: 'a' }),
  ),
  refuses(
    'workbench: Splits within splits',
    12,
    ({ attempt, spaceId }, depth) => attempt('space_arrange', { spaceId, root: splits(depth) }),
    100,
  ),
  refuses('workbench: Data stored with a tab', 64 * KIB, ({ attempt, spaceId }, size) =>
    attempt('space_open_pane', { spaceId, kind: 'editor', key: 'a', title: 'a', params: { data: 'x'.repeat(size) } }),
  ),
  refuses('workbench: Shortcuts for one command', 8, ({ attempt }, count) =>
    attempt('settings_set', {
      key: 'keyboard.shortcuts',
      value: { 'terminal.new': times(count, (index) => `Alt+F${1 + (index % 12)}`) },
    }),
  ),
  cuts(
    'debugging: Items shown of one collection',
    500,
    async ({ call, projectId }, count) => {
      for (let index = 0; index < count; index++)
        await call('grant_create', { projectId, kind: 'write', target: `${count}-${index}` });
      return (await call('app_state', { name: 'grants' })).items.length;
    },
    2,
  ),
  refuses('debugging: Log records', 5000, ({ attempt }, limit) => attempt('app_logs', { limit })),
  cuts('permissions: Waiting requests of one agent', 50, async ({ berth, call, projectId }, count) => {
    const agent = await berth.delegate(projectId);
    let refused = 0;
    for (let index = 0; index < count; index++)
      void agent.attempt('shell_run', { command: `echo ${index}` }).then(() => refused++);
    const waiting = async (): Promise<number> =>
      (await call('permission_list', {})).requests.filter(({ caller }) => caller.id === agent.clientId).length;
    await until(async () => (await waiting()) + refused === count);
    return waiting();
  }),
  cuts(
    'permissions: Audit records',
    50_000,
    async ({ call, attempt }, count) => {
      for (let sent = 0; sent < count; sent += 500) await Promise.all(times(500, () => attempt('app_health')));
      await call('audit_list', {});
      return (await call('audit_clear', {})).deleted;
    },
    2,
  ),
];
