import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { BrowserPane } from '../e2e/testing/browser-pane.ts';
import { openWorkbench } from '../e2e/testing/workbench.ts';
import { defer, scratchFolder, startBerth, type TestBerth } from '../server/testing/index.ts';
import { startSite } from './testing/clients.ts';

const BYTES_A_MILLISECOND = 200;

/** An origin that leads to the server, over a link that is slow on the way there. */
async function slowLinkTo(berth: TestBerth): Promise<string> {
  async function* slowly(chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) yield await delay(chunk.length / BYTES_A_MILLISECOND, chunk);
  }
  const link = createServer((near) => {
    const far = connect(Number(new URL(berth.instance.url).port), '127.0.0.1');
    pipeline(near, slowly, far).catch(() => near.destroy());
    far.pipe(near);
  });
  await once(link.listen(0, '127.0.0.1'), 'listening');
  defer(() => void link.close());
  return `http://127.0.0.1:${(link.address() as AddressInfo).port}`;
}

test('a call that takes longer to send than the page waits for a pong arrives', async () => {
  const size = 12_000 * BYTES_A_MILLISECOND;
  const berth = await startBerth();
  const { projectId, spaceId } = await berth.openProject();
  const { tabId } = await berth.call('browser_open', { projectId, url: await startSite('<input id=up type=file>') });
  const page = await openWorkbench(berth, spaceId, await slowLinkTo(berth));
  await berth.call('tab_show', { tabId });
  const pane = new BrowserPane(berth, page, tabId);
  await pane.click('#up');
  const field = await page.waitForSelector('[role="alertdialog"] input[type="file"]');
  await field.uploadFile(join(scratchFolder({ 'a.bin': Buffer.alloc(size) }), 'a.bin'));
  await pane.sees('up.files[0]?.size', size);
  expect(page.errors).toEqual([]);
}, 200_000);
