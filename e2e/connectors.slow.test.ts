import { beforeAll, expect, test } from '@jest/globals';
import { FIXTURE_SERVER, use } from '../server/features/connector/testing/index.ts';
import { startProtectedServer } from '../server/features/connector/testing/protected-server.ts';
import { addModel, type ScriptedModel } from '../server/features/model/testing/index.ts';
import { startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { openSettingsPage } from './testing/settings.ts';
import { runFromPalette } from './testing/shell.ts';
import { click, openWorkbench, type Workbench, waitForText } from './testing/workbench.ts';

const MESSAGE = 'textarea[aria-label=Message]';
let berth: TestBerth;
let model: ScriptedModel;
let page: Workbench;
let projectId: string;

const fill = (placeholder: string, text: string) =>
  page.locator(`[role=dialog] [placeholder^="${placeholder}"]`).fill(text);
async function submit(): Promise<void> {
  await page.locator('[role=dialog] [type=submit]').click();
  await page.waitForSelector('[role=dialog]', { hidden: true });
}

beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
  await berth.call('settings_set', { key: 'models.default', value: 'test/scripted' });
  ({ projectId } = await berth.openProject({
    '.mcp.json': JSON.stringify({ mcpServers: { local: FIXTURE_SERVER } }),
    '.agents/skills/release/SKILL.md': '---\nname: release\ndescription: Cut a release.\n---\nTag it.',
  }));
  page = await openWorkbench(berth);
});

test('a skill is picked after a slash, and switched off for the conversation', async () => {
  await runFromPalette(page, 'New conversation');
  await page.locator(MESSAGE).click();
  await page.keyboard.type('/rel');
  await waitForText(page, 'Cut a release.', '[role=listbox]');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Enter');
  await until(() => model.heard[0]?.raw.includes('Tag it.'));
  await click(page, 'button', 'Skills: 1 of 1 on');
  await click(page, 'switch', 'release');
  await page.waitForSelector('[aria-label="Skills: 0 of 1 on"]');
  await page.keyboard.press('Escape');
});

test('a skill that is switched off before the first message is never offered', async () => {
  await runFromPalette(page, 'New conversation');
  await click(page, 'button', 'Skills: 1 of 1 on');
  await click(page, 'switch', 'release');
  await page.keyboard.press('Escape');
  await page.locator(`${MESSAGE}[placeholder^="Ask for a change"]`).fill('Without skills');
  await page.keyboard.press('Enter');
  const { raw } = await until(() => model.heard.find((each) => each.raw.includes('Without skills')));
  expect(raw).not.toContain('Cut a release.');
});

test('servers are imported, added and signed in to, and a tool is defined, in Settings', async () => {
  await openSettingsPage(page, 'Connectors');
  await click(page, 'button', 'Import local');
  await waitForText(page, 'fixture-server.mjs', '[role=dialog]');
  await submit();
  await waitForText(page, '6 tools');

  await click(page, 'button', 'Define tool');
  await fill('find_issue', 'greet');
  await fill('What it does', 'Greets');
  await fill('query', 'who?: A name');
  await fill('gh issue', 'echo "hi $ARG_who"');
  await submit();
  expect(await use(berth, 'custom_greet', { projectId, who: 'you' })).toMatchObject({
    content: { output: 'hi you\n' },
  });

  await click(page, 'button', 'Add server');
  await fill('memory', 'web');
  await page.select('[role=dialog] select', 'http');
  await fill('https://', (await startProtectedServer()).url);
  await submit();
  await click(page, 'button', 'Sign in to web');
  await until(async () => (await berth.call('connector_list', {})).connectors[1]?.state === 'connected');
  await until(() => page.evaluate(() => !document.body.textContent.includes('Finish signing in')));
  expect(page.errors).toEqual([]);
});
