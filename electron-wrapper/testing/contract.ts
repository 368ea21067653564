import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { WebSocket } from 'ws';
import { attachPane, evaluate } from '../../server/features/browser/testing/pane.ts';
import { redirectTo, refIn, startSite, type TestSite } from '../../server/features/driver/testing/site.ts';
import { startBerth, type TestBerth, until } from '../../server/testing/index.ts';

/** What every `BrowserHost` must do, seen through the tools. `host` attaches one, or leaves the server its own. */
export function browserHostContract(host?: (berth: TestBerth) => Promise<unknown>): void {
  let berth: TestBerth;
  let site: TestSite;
  let other: TestSite;
  let project: { projectId: string; path: string };
  const open = (html: string) => berth.call('browser_open', { url: site.at(html) });
  const tabs = async () => (await berth.call('tab_list', {})).tabs;

  beforeAll(async () => {
    [berth, site, other] = await Promise.all([startBerth(), startSite(), startSite('localhost')]);
    project = await berth.openProject();
    await host?.(berth);
  });

  test('a page is read, typed in and clicked, in a cross-origin frame too', async () => {
    const frame = other.at('<button onclick="this.textContent = `Framed and clicked`">Framed</button>');
    const { tabId } = await open(`<input aria-label="Name"><iframe src="${frame}"></iframe>`);
    const observe = async () => (await berth.call('browser_observe', { tabId })).observation;
    const observation = await until(async () => (await observe()).includes('Framed') && observe());
    await berth.call('browser_type', { tabId, ref: refIn(observation, 'Name'), text: 'Zoë' });
    expect(await evaluate(berth, tabId, 'document.querySelector("input").value')).toBe('Zoë');
    const clicked = await berth.call('browser_click', { tabId, ref: refIn(observation, 'Framed') });
    expect(clicked.observation).toContain('Framed and clicked');
    expect((await berth.call('desktop_status', {})).views.map((view) => view.tabId)).toEqual(host ? [tabId] : []);
  });

  test('a tab that nobody shows has a screenshot, and a plain browser gets it streamed', async () => {
    const { tabId } = await open('<button onclick="document.title = `Pressed`">Press</button>');
    expect(await berth.call('browser_screenshot', { tabId })).toMatchObject({ width: 1280, height: 800 });
    const pane = await attachPane(berth, tabId);
    await pane.click('button');
    await until(async () => (await tabs()).some(({ title }) => title === 'Pressed'));
    pane.socket.close();
  });

  test('an answer larger than a stream message arrives whole', async () => {
    const { tabId } = await open('');
    const params = { expression: '"é".repeat(4_500_000)', returnByValue: true };
    const answer = await berth.call('browser_cdp', { tabId, method: 'Runtime.evaluate', params });
    expect(JSON.stringify(answer).includes(`"${'é'.repeat(4_500_000)}"`)).toBe(true);
  });

  test('a dialog waits for its answer', async () => {
    const { tabId, observation } = await open('<button onclick="window.answer = confirm(`Sure?`)">Ask</button>');
    const asked = await berth.call('browser_click', { tabId, ref: refIn(observation, 'Ask') });
    expect(asked.observation).toContain('Sure?');
    await berth.call('tab_answer_dialog', { tabId, accept: true });
    expect(await evaluate(berth, tabId, 'answer')).toBe(true);
  });

  test('a window that a click opens is a tab that reaches its opener, and goes when it closes itself', async () => {
    const url = site.at('<script>opener.heard = true</script>');
    const { tabId, observation } = await open(`<button onclick="window.popup = window.open('${url}')">Open</button>`);
    await berth.call('browser_click', { tabId, ref: refIn(observation, 'Open') });
    await until(() => evaluate(berth, tabId, 'window.heard'));
    const popup = await until(async () => (await tabs()).find((tab) => tab.url === url));
    await evaluate(berth, tabId, 'popup.close()');
    await until(async () => (await tabs()).every((tab) => tab.tabId !== popup.tabId));
  });

  test("an agent's popup is guarded from its first request", async () => {
    await berth.call('site_mark_own', { projectId: project.projectId, origin: site.origin });
    const agent = await berth.delegate(project.projectId, 'auto');
    const url = site.at(`<a target="_blank" href="${site.at(redirectTo(berth.instance.url))}">Away</a>`);
    const { tabId, observation } = await agent.call('browser_open', { url });
    await agent.attempt('browser_click', { tabId, ref: refIn(observation, 'Away') });
    const popup = await until(async () => (await tabs()).find((tab) => tab.url.startsWith(berth.instance.url)));
    expect(await evaluate(berth, popup.tabId, 'location.protocol')).toBe('chrome-error:');
  });

  test('profiles and private tabs each have their own cookies', async () => {
    const url = site.at('');
    const { profileId } = await berth.call('profile_create', { name: 'Admin' });
    const cookies = async (how: object, set = '') => {
      const { tabId } = await berth.call('tab_open', { url, ...how });
      const found = await evaluate(berth, tabId, `(() => { ${set}; return document.cookie })()`);
      await berth.call('tab_close', { tabId });
      return found;
    };
    expect(await cookies({}, 'document.cookie = "who=me"')).toBe('who=me');
    expect(await cookies({ profileId })).toBe('');
    expect(await cookies({ isPrivate: true }, 'document.cookie = "guest=1"')).toBe('guest=1');
    expect(await cookies({ isPrivate: true })).toBe('');
    await berth.call('profile_delete', { profileId });
    expect(await cookies({})).toBe('who=me');
  });

  test('a permission is denied until the user gives it to the site', async () => {
    const { tabId } = await open('');
    const state = 'navigator.permissions.query({ name: "geolocation" }).then(({ state }) => state)';
    expect(await evaluate(berth, tabId, state)).toBe('denied');
    await berth.call('tab_set_site', { tabId, allowed: ['geolocation'] });
    await until(async () => (await evaluate(berth, tabId, state)) === 'granted');
  });

  test('a download can be saved in the project', async () => {
    const file = site.at((response) =>
      response.setHeader('content-disposition', 'attachment; filename=a.txt').end('Hi'),
    );
    const { tabId, observation } = await open(`<a href="${file}">Get</a>`);
    await berth.call('browser_click', { tabId, ref: refIn(observation, 'Get') });
    const { downloadId } = await until(async () =>
      (await berth.call('download_list', {})).downloads.find(({ state }) => state === 'done'),
    );
    await berth.call('download_save', { downloadId, projectId: project.projectId });
    expect(readFileSync(join(project.path, 'a.txt'), 'utf8')).toBe('Hi');
  });

  test('DevTools attach beside the driver, and open no tab', async () => {
    const { tabId } = await open('<h1>Inspected</h1>');
    const before = (await tabs()).length;
    const { ticket } = await berth.call('tab_attach_devtools', { tabId });
    const socket = new WebSocket(`${berth.instance.url.replace('http', 'ws')}/api/stream/${ticket}`);
    const view = { type: 'view', width: 800, height: 600, pixelRatio: 1, prefersDark: false, isMac: false };
    socket.once('open', () => socket.send(JSON.stringify(view)));
    await new Promise((resolve) => socket.once('message', resolve));
    expect((await berth.call('browser_observe', { tabId })).observation).toContain('Inspected');
    expect(await tabs()).toHaveLength(before);
    socket.close();
    await berth.call('tab_close', { tabId });
  });

  test('a crashed tab loads again', async () => {
    const { tabId } = await open('<h1>Back again</h1>');
    expect((await berth.attempt('browser_cdp', { tabId, method: 'Page.crash' })).ok).toBe(false);
    expect((await berth.call('browser_observe', { tabId })).observation).toContain('Back again');
  });
}
