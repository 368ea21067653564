import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { scratchFolder, startBerth } from '../../testing/index.ts';

/** A database written by each release. These files never change. */
const RELEASES = 'server/core/storage/testing/releases';

test.each(readdirSync(RELEASES))('the database of release %s opens whole', async (name) => {
  const berth = await startBerth({ home: scratchFolder({ 'berth.db': readFileSync(`${RELEASES}/${name}`) }) });
  expect(await berth.call('recovery_status', {})).toEqual({ loss: null });
  const { projects } = await berth.call('project_list', {});
  expect(projects).toMatchObject([{ name: 'my-app' }]);
  const { projectId } = projects[0];
  expect(await berth.call('settings_get', { key: 'workbench.theme' })).toEqual({ value: 'dark' });
  expect((await berth.call('space_list', {})).spaces).toMatchObject([{ projectId }]);
  expect((await berth.call('client_list', {})).clients).toMatchObject([
    { name: 'Outside agent', projectId, mode: 'ask' },
  ]);
  expect((await berth.call('grant_list', {})).grants).toMatchObject([{ kind: 'command', target: 'npm test *' }]);
  expect((await berth.call('draft_list', { projectId })).drafts).toMatchObject([{ path: 'notes.md' }]);
  expect((await berth.call('policy_list', {})).policies[1].rule).toEqual({ kind: 'local-only' });
  const { conversations } = await berth.call('agent_list', { projectId });
  expect(JSON.stringify(await berth.call('agent_read', { agentId: conversations[0].agentId }))).toMatch(
    /Say héllo.*Héllo/,
  );
});
