import { beforeAll, expect, test } from '@jest/globals';
import { startSite } from '../server/features/driver/testing/site.ts';
import { tabOf } from '../server/features/driver/testing/tab.ts';
import { startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { click, openWorkbench, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let page: Workbench;
let projectId: string;

beforeAll(async () => {
  berth = await startBerth();
  const project = await berth.openProject();
  projectId = project.projectId;
  page = await openWorkbench(berth, project.spaceId);
});

test('the user sees who holds a tab and what it is about to touch, and takes the tab back', async () => {
  const agent = await berth.delegate(projectId, 'auto');
  const url = (await startSite()).at(
    '<h1>Shop</h1><button style="margin:80px;width:140px;height:40px">Buy now</button>',
  );
  const { tabId, observation } = await agent.call('browser_open', { url });
  const tab = tabOf(agent, tabId, observation);
  await waitForText(page, 'Test agent is using this tab');
  await until(async () => {
    await tab.do('hover', { ref: tab.ref('Buy now') });
    return page.$('[data-touch="acting"]');
  });

  const buying = tab.fail('click', { ref: tab.ref('Buy now') });
  const ring = await page.waitForSelector('[data-touch="asking"]');
  await until(async () => Math.round((await ring!.boundingBox())!.width) === 148);
  expect(await seriousFindings(page)).toEqual([]);
  await click(page, 'button', 'Take back');
  await page.waitForSelector('[data-touch]', { hidden: true });
  await berth.answer(true);
  expect(await buying).toContain('took this tab back');
  await berth.call('browser_close', { tabId });
});

test("Settings sets site rules and marks a project's own sites", async () => {
  await click(page, 'button', 'Settings');
  await page.locator('::-p-text(Site access)').click();
  await page.locator('[aria-label="Site to add a rule for"]').fill('file:///etc');
  await click(page, 'button', 'Add rule');
  await waitForText(page, 'Give an http or https origin');
  await page.locator('[aria-label="Site to add a rule for"]').fill('mail.example.com');
  await click(page, 'button', 'Add rule');
  await page.locator('[aria-label="Access to https://mail.example.com"]').fill('none');
  await page.locator(`[aria-label="Site to mark as the project's own"]`).fill('app.test:8080');
  await click(page, 'button', 'Mark as own');
  await until(async () => {
    expect(await berth.call('site_list', {})).toEqual({
      rules: [{ profileId: 'default', origin: 'https://mail.example.com', rule: 'none' }],
      own: [{ projectId, origin: 'http://app.test:8080' }],
    });
    return true;
  });
  expect(await seriousFindings(page)).toEqual([]);
  await click(page, 'button', 'Remove the rule for https://mail.example.com');
  await until(async () => (await berth.call('site_list', {})).rules.length === 0);
  expect(page.errors).toEqual([]);
});
