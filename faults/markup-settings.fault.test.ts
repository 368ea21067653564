import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { openSettingsPage } from '../e2e/testing/settings.ts';
import type { Workbench } from '../e2e/testing/workbench.ts';
import { FIXTURE_SERVER } from '../server/features/connector/testing/index.ts';
import { addModel } from '../server/features/model/testing/index.ts';
import { addPlugin } from '../server/features/plugin/testing/index.ts';
import { scratchFolder, startBerth } from '../server/testing/index.ts';
import { expectAsText, marked, openWatchedWorkbench } from './testing/markup.ts';

let page: Workbench;

beforeAll(async () => {
  const berth = await startBerth();
  // The names of skills and connectors cannot hold markup, so it is in what is shown beside them.
  const { projectId, spaceId } = await berth.openProject({
    '.agents/skills/one/SKILL.md': `---\nname: one\ndescription: ${marked('skill')}\n---\nDo it.`,
    [`.agents/skills/${marked('folder')}/SKILL.md`]: '---\ndescription: Misnamed\n---\nDo it.',
    '.mcp.json': JSON.stringify({ mcpServers: { offered: { command: marked('offer') } } }),
  });
  await berth.call('token_create', { name: marked('token') });
  const { clientId } = await berth.call('mcp_client_create', { name: marked('client'), projectId });
  await berth.call('grant_create', { projectId, callerId: clientId, kind: 'write', target: marked('grant') });
  const command = join(scratchFolder(), marked('program'));
  symlinkSync(FIXTURE_SERVER.command, command);
  await berth.call('connector_add', { name: 'works', ...FIXTURE_SERVER, command });
  await berth.call('connector_tool_save', { name: 'own', description: marked('tool'), command: 'true' });
  await addModel(berth, marked('provider'));
  await addPlugin(berth, { name: marked('plugin'), description: marked('about') });
  await berth.call('proxy_key_create', { name: marked('key') });
  await berth.call('policy_create', { rule: { kind: 'pattern', pattern: marked('pattern') }, action: 'warn' });
  await berth.call('profile_create', { name: marked('profile') });
  page = await openWatchedWorkbench(berth, spaceId);
}, 300_000);

test.each([
  ['Clients', ['token', 'client']],
  ['Permissions', ['grant', 'client']],
  ['Connectors', ['program', 'tool', 'offer']],
  ['Models', ['provider']],
  ['Plugins', ['plugin', 'about']],
  ['Skills', ['skill', 'folder']],
  ['Model proxy', ['key']],
  ['Model policies', ['pattern']],
  ['Browser', ['profile']],
])('in Settings, under %s', async (title, names) => {
  await openSettingsPage(page, title);
  await expectAsText(page, '[data-pane="settings"]', ...names);
  expect(page.errors).toEqual([]);
});
