import { basename } from 'node:path';
import { expect, test } from '@jest/globals';
import { startBerth } from '../server/testing/index.ts';
import { newWindow, openWorkbench, waitForText } from './testing/workbench.ts';

test('a link signs one browser in, and revoking its token signs it out', async () => {
  const berth = await startBerth();
  const { path, spaceId } = await berth.openProject();
  const page = await openWorkbench(berth, spaceId);
  await waitForText(page, basename(path));
  expect(page.url()).not.toContain('code=');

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
