import { basename } from 'node:path';
import { expect, test } from '@jest/globals';
import { startBerth } from '../server/testing/index.ts';
import { newWindow, openWorkbench, waitForText } from './testing/workbench.ts';

test('a link signs one browser in, and revoking its token signs it out', async () => {
  const berth = await startBerth();
  const { path, spaceId } = await berth.openProject();
  const page = await openWorkbench(berth, spaceId);
  await waitForText(page, basename(path));
  expect(await page.evaluate(() => location.hash)).toBe(`#space=${spaceId}`);

  const { clients } = await berth.call('client_list', {});
  await berth.call('client_revoke', { clientId: clients[0].clientId });
  await page.waitForSelector('[data-connection="signed-out"]');
  await page.reload();
  await page.waitForSelector('[data-connection="signed-out"]');
  expect(page.errors).toEqual([]);

  const stranger = await newWindow();
  await stranger.goto(berth.instance.url);
  await stranger.waitForSelector('[data-connection="signed-out"]');
});

test('a link leaves no code in the address, with no space to show and when it is spent', async () => {
  const berth = await startBerth();
  const { loginUrl } = await berth.call('login_create', {});
  for (const status of ['connected', 'signed-out']) {
    const page = await newWindow();
    await page.goto(loginUrl);
    await page.waitForSelector(`[data-connection="${status}"]`);
    expect(await page.evaluate(() => location.hash)).not.toContain('code=');
  }
});
