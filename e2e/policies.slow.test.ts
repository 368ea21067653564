import { expect, test } from '@jest/globals';
import { MODEL, say, startProxy } from '../server/features/proxy/testing/proxy.ts';
import { until } from '../server/testing/index.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { openSettingsPage } from './testing/settings.ts';
import { click, openWorkbench, press, waitForText } from './testing/workbench.ts';

test('a key and a budget made in Settings govern an app, and the usage pane shows what it cost', async () => {
  const { berth, model, client } = await startProxy();
  const page = await openWorkbench(berth, (await berth.openProject()).spaceId);
  await openSettingsPage(page, 'Model proxy');
  await click(page, 'button', 'New key');
  await page.locator('[aria-label="Name"]').fill('<i>Shop</i>');
  await press(page, 'Enter');
  await waitForText(page, 'berth_proxy_', '[role="dialog"]');
  const app = client.withOptions({
    apiKey: await page.$$eval('[role="dialog"] code', (codes) => codes[1].textContent),
  });
  await click(page, 'button', 'Done');

  await openSettingsPage(page, 'Model policies');
  await click(page, 'button', 'New policy');
  await page.locator('[role="dialog"] select').fill('budget');
  await page.waitForSelector('[role="dialog"] input[type="number"]');
  expect(await seriousFindings(page)).toEqual([]);
  await click(page, 'button', 'Save');
  await waitForText(page, 'A budget of 1,000,000 tokens a day');
  model.script({ text: 'Hi', inputTokens: 950_000 });
  await say(app, 'Hello');
  await waitForText(page, 'is 95% used', '[data-toasts]');

  await click(page, 'button', 'Usage');
  await waitForText(page, '<i>Shop</i> (proxy)950K', '[aria-label="By caller"]');
  await page.locator(`[aria-label="Price of input tokens of ${MODEL}"]`).fill('2');
  await press(page, 'Enter');
  await until(async () => (await berth.call('usage_report', {})).rows[0].cost === 1.9);
  await waitForText(page, '1.90', 'dl');
  expect(await seriousFindings(page)).toEqual([]);
  expect(page.errors).toEqual([]);
});
