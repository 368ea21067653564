import { beforeAll, expect, test } from '@jest/globals';
import { attach } from '../electron-wrapper/relay/attachment.ts';
import { chromiumViews } from '../electron-wrapper/testing/chromium-views.ts';
import { evaluate } from '../server/features/browser/testing/pane.ts';
import { startSite } from '../server/features/driver/testing/site.ts';
import type { DesktopEvent, ViewPlace } from '../server/protocol/workbench/desktop.ts';
import { scratchFolder, startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { newWindow, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let page: Workbench;
let tabId: string;
let targetId: string;
let views: Awaited<ReturnType<typeof chromiumViews>>;
let leave: () => Promise<void>;
let frames = 0;
const folder = scratchFolder();

const place = () => page.evaluate('window.place') as Promise<ViewPlace | undefined>;
const shown = () => until(async () => (await place())?.box);
const givenWay = () => until(async () => (await place())?.box === null);
const tell = (event: DesktopEvent) => page.evaluate(`listeners.forEach((each) => each(${JSON.stringify(event)}))`);

beforeAll(async () => {
  [berth, page, views] = await Promise.all([startBerth(), newWindow(), chromiumViews()]);
  leave = (await attach(await berth.call('desktop_attach', {}), views)).detach;
  const { spaceId } = await berth.openProject();
  const url = (await startSite()).at('<a href="/next" style="position: fixed; inset: 0">Next</a>');
  ({ tabId } = await berth.call('tab_open', { spaceId, url }));
  await page.evaluateOnNewDocument(`
    window.listeners = new Set();
    window.berthDesktop = {
      placeView: (place) => { window.place = place },
      chooseFolder: async () => ${JSON.stringify(folder)},
      listen: (each) => (listeners.add(each), () => listeners.delete(each)),
    }`);
  const network = await page.createCDPSession();
  network.on('Network.webSocketFrameReceived', ({ response }) => void (response.opcode === 2 && frames++));
  await network.send('Network.enable');
  await page.goto((await berth.call('login_create', { spaceId })).loginUrl);
  ({ targetId } = await until(place));
});

test('the view follows its pane, and the page has its size', async () => {
  const { width } = await shown();
  await page.setViewport({ width: 1000, height: 700 });
  await until(async () => (await shown()).width < width);
  await until(async () => (await evaluate(berth, tabId, 'innerWidth')) === Math.round((await shown()).width));
});

test('a shortcut pressed in the view opens the palette, for which the view gives way to the stream', async () => {
  await tell({ type: 'pressed', targetId, x: 5, y: 5 });
  await until(async () => (await place())?.hasKeyboard);
  const before = frames;
  const chord = { key: 'F1', code: 'F1', ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };
  await tell({ type: 'chord', targetId, chord });
  await givenWay();
  expect((await place())?.hasKeyboard).toBe(false);
  await until(() => frames > before);
  await page.keyboard.press('Escape');
  await shown();
  await until(async () => (await place())?.hasKeyboard);
});

test("a right click in the view opens Berth's menu for the page", async () => {
  const view = views.all.get(targetId)!;
  await until(async () => {
    view.listener!.userActed();
    for (const type of ['mousePressed', 'mouseReleased'])
      await view.send('Input.dispatchMouseEvent', { type, x: 50, y: 50, button: 'right', clickCount: 1 });
    return page.waitForSelector('[role="menu"]', { timeout: 5000 });
  });
  await waitForText(page, 'Open link in new tab');
  await givenWay();
  await page.keyboard.press('Escape');
  await shown();
});

test('the view gives way to a drag, and to an emulated device', async () => {
  await page.evaluate(`document.body.dispatchEvent(new Event('dragstart'))`);
  await givenWay();
  await page.evaluate(`document.body.dispatchEvent(new Event('dragend'))`);
  await shown();
  await berth.call('tab_emulate', { tabId, device: 'pixel-8' });
  await givenWay();
  await berth.call('tab_emulate', { tabId, device: 'none' });
  await shown();
});

test('the view gives way while an agent has the tab, so that what it touches can be marked', async () => {
  const { projectId } = (await berth.call('project_list', {})).projects[0]!;
  const agent = await berth.delegate(projectId, 'auto');
  await agent.call('browser_use_start', { tabId });
  await givenWay();
  await agent.call('browser_use_end', { tabId });
  await shown();
});

test('when the app detaches the pane streams, and Open folder uses the native dialog', async () => {
  const before = frames;
  await leave();
  await givenWay();
  await until(() => frames > before);
  await tell({ type: 'command', id: 'project.open' });
  await until(async () => (await berth.call('project_list', {})).projects.some(({ path }) => path === folder));
  expect(page.errors).toEqual([]);
});
