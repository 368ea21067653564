import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { callForText, mcpOverStdio } from '../server/testing/mcp.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { openSettingsPage } from './testing/settings.ts';
import { runFromPalette } from './testing/shell.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

const CARD = '[aria-label="Permission request"]';
let berth: TestBerth;
let project: { projectId: string; spaceId: string; path: string };
let page: Workbench;

beforeAll(async () => {
  berth = await startBerth();
  project = await berth.openProject({ 'src/a.ts': 'const answer = 41;\n', 'src/b.ts': '' });
  page = await openWorkbench(berth, project.spaceId);
});

const noCard = () => page.waitForSelector(CARD, { hidden: true });

test('a card shows who asks and the diff, leaves the keyboard alone, and one grant settles two requests', async () => {
  const agent = await berth.delegate(project.projectId);
  const first = agent.attempt('workspace_edit_file', { path: 'src/a.ts', edits: [{ oldText: '41', newText: '42' }] });
  await waitForText(page, 'Test agent wants to change src/a.ts', CARD);
  await waitForText(page, 'const answer = 42;', CARD);
  const second = agent.attempt('workspace_write_file', { path: 'src/c.ts', text: '' });
  await waitForText(page, '1 more', CARD);
  expect(await page.$(`${CARD}:focus-within`)).toBeNull();
  expect(await seriousFindings(page)).toEqual([]);

  await page.select(`${CARD} select`, '1');
  await click(page, 'button', 'For this project');
  expect([(await first).ok, (await second).ok]).toEqual([true, true]);
  expect(readFileSync(join(project.path, 'src/a.ts'), 'utf8')).toContain('42');
  await noCard();
});

test('a command is shown whole, hidden characters too, and is denied with a reason by keyboard', async () => {
  const running = (await berth.delegate(project.projectId)).attempt('shell_run', {
    command: 'echo <b>safe</b>\u202e; touch owned',
  });
  await waitForText(page, String.raw`echo <b>safe</b>\u{202e}; touch owned`, CARD);
  await press(page, 'Control+Alt+KeyY');
  await page.waitForSelector(`${CARD}:focus`);
  await page.focus('::-p-text(Deny with a reason)');
  await press(page, 'Enter');
  await page.waitForSelector('[aria-label="Reason"]:focus');
  await page.keyboard.type('Use the script\n');
  expect((await running).error.message).toContain('Use the script');
  await noCard();
});

test('one click connects a client for daily work', async () => {
  const client = await mcpOverStdio(berth.env, project.path);
  await waitForText(page, 'wants to connect', CARD);
  await click(page, 'button', 'Connect for daily work');
  await callForText(client, 'workspace_write_file', { path: 'new.txt', text: 'unasked' });
  expect(readFileSync(join(project.path, 'new.txt'), 'utf8')).toBe('unasked');
});

test('Settings lists and revokes grants and clients', async () => {
  await openSettingsPage(page, 'Permissions');
  await waitForText(page, "May click and type on the project's own sites");
  await click(page, 'button', 'Revoke: change src');
  await until(async () => (await berth.call('grant_list', {})).grants.length === 3);
  await openSettingsPage(page, 'Clients');
  await waitForText(page, 'Signed-in browsers');
  await click(page, 'button', 'Revoke Test agent (stdio)');
  await click(page, 'button', 'Revoke');
  await until(async () => (await berth.call('grant_list', {})).grants.length === 0);
  await click(page, 'button', 'New token');
  await page.locator('[aria-label="Name"]').fill('Nightly');
  await press(page, 'Enter');
  await waitForText(page, 'berth_', '[role="dialog"] code');
  await click(page, 'button', 'Done');
});

test('the audit view filters by caller, outcome and tool', async () => {
  const tools = () =>
    page.$$eval('[aria-label="Recorded calls"] td:nth-child(3)', (cells) =>
      cells.map((cell) => cell.textContent).join(),
    );
  await runFromPalette(page, 'Show audit log');
  await page.locator('select[aria-label="Caller"]').fill('agents');
  await until(async () => (await tools()).split(',').length === 4);
  await page.select('select[aria-label="Outcome"]', 'PERMISSION_DENIED');
  await until(async () => (await tools()) === 'shell_run');
  await page.type('input[aria-label="Filter by tool"]', 'workspace');
  await waitForText(page, 'No calls match');
  expect(page.errors).toEqual([]);
});

test('after a corrupt database the user is told, and chooses to go on', async () => {
  const damaged = await startBerth({
    home: scratchFolder({ 'berth.db': 'not a database, though long enough to be read as one' }),
  });
  page = await openWorkbench(damaged);
  await waitForText(page, 'database was corrupt', '[role="dialog"]');
  await click(page, 'button', 'Go on without them');
  await until(async () => (await damaged.call('recovery_status', {})).loss === null);
});
