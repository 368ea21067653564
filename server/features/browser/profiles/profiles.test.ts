import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until } from '../../../testing/index.ts';
import { startSite, type TestSite } from '../../driver/testing/site.ts';
import { evaluate } from '../testing/pane.ts';

let berth: TestBerth;
let site: TestSite;

const read = (tabId: string, expression: string) => evaluate(berth, tabId, expression);
const titles = async (request: { profileId?: string; query?: string }) =>
  (await berth.call('visit_list', request)).visits.map(({ title }) => title);

function filesHolding(text: string): string[] {
  const holds = (bytes: Buffer) => bytes.includes(text) || bytes.includes(text, 0, 'utf16le');
  return readdirSync(berth.home, { recursive: true })
    .map((name) => join(berth.home, String(name)))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile() && holds(readFileSync(file)));
}

beforeAll(async () => {
  [berth, site] = await Promise.all([startBerth(), startSite()]);
});

test('permissions are denied until the user allows them, for that site alone', async () => {
  const state =
    'navigator.permissions.query({ name: "geolocation" }).then(({ state }) => state + " " + Notification.permission)';
  const { tabId } = await berth.call('tab_open', { url: site.at('') });
  expect(await read(tabId, state)).toBe('denied denied');
  await berth.call('tab_set_site', { tabId, allowed: ['geolocation'] });
  expect(await read(tabId, state)).toBe('granted denied');
  await berth.call('browser_navigate', { tabId, url: (await startSite()).at('') });
  expect(await read(tabId, state)).toBe('denied denied');
  await berth.call('tab_close', { tabId });
});

test('history is searched by words in any case, and cleared', async () => {
  const { tabId } = await berth.call('tab_open', { url: site.at('<script>document.title = "Écluse 100%"</script>') });
  await read(tabId, '1');
  await until(async () => (await titles({ query: '0% éCLUSE' })).length === 1);
  expect(await titles({ query: 'éc%se' })).toEqual([]);
  await berth.call('tab_close', { tabId });
  await berth.call('visit_clear', {});
  expect(await titles({})).toEqual([]);
});

test('profiles keep their own cookies, history, zoom and tabs across a restart; a private tab leaves nothing', async () => {
  const { spaceId } = await berth.openProject();
  const url = site.at('');
  const { tabId: usual } = await berth.call('tab_open', { spaceId, url });
  const { profileId } = await berth.call('profile_create', { name: 'Admin' });
  await berth.call('profile_use', { spaceId, profileId });
  const { tabId: admin } = await berth.call('tab_open', { spaceId, url: `${url}?admin` });
  await read(usual, 'document.cookie = "who=usual; max-age=9999"');
  await read(admin, 'document.cookie = "who=admin; max-age=9999"');
  await berth.call('tab_set_site', { tabId: admin, zoom: 2 });
  await berth.call('tab_pin', { tabId: admin, folder: 'Back office' });

  const secret = 'unmentionable';
  const { tabId: hidden } = await berth.call('tab_open', { spaceId, isPrivate: true, url: `${url}?${secret}` });
  expect(await read(hidden, `localStorage.note = document.title = "${secret}"; document.cookie`)).toBe('');
  await berth.call('browser_navigate', { tabId: hidden, url: `${url}?${secret}-too` });
  await berth.call('tab_navigate', { tabId: hidden, url: `${url}?${secret}-three` });
  await expect(berth.call('tab_pin', { tabId: hidden })).rejects.toThrow('cannot be pinned');

  berth = await berth.restart();
  expect(filesHolding(secret)).toEqual([]);
  expect((await berth.call('tab_list', {})).tabs).toMatchObject([
    { tabId: usual, profileId: 'default', isAwake: false },
    { tabId: admin, profileId, isAwake: false, pinned: true, folder: 'Back office' },
  ]);
  expect(await read(usual, '[document.cookie, devicePixelRatio]')).toEqual(['who=usual', 1]);
  expect(await read(admin, '[document.cookie, devicePixelRatio]')).toEqual(['who=admin', 2]);
  expect((await berth.call('visit_list', { profileId })).visits.map((visit) => visit.url)).toEqual([`${url}?admin`]);

  await berth.call('profile_delete', { profileId });
  expect(readdirSync(join(berth.home, 'profiles'))).toEqual(['default']);
});

test("a site's rule holds in its own profile alone", async () => {
  const { projectId, spaceId } = await berth.openProject();
  const { profileId } = await berth.call('profile_create', { name: 'Guarded' });
  await berth.call('site_set_rule', { origin: site.origin, rule: 'none', profileId });
  const agent = await berth.delegate(projectId, 'auto');
  const url = site.at('');
  const { tabId } = await agent.call('browser_open', { url });
  await berth.call('profile_use', { spaceId, profileId });
  expect(await agent.attempt('browser_open', { url })).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  expect(await agent.attempt('browser_observe', { tabId })).toMatchObject({ ok: true });
});

test('a private tab leaves nothing when Berth is killed, not even its uploads and downloads', async () => {
  const secret = 'unspeakable';
  const file = site.at((response) =>
    response.writeHead(200, { 'content-disposition': `attachment; filename=${secret}.txt` }).end(secret),
  );
  const url = `${site.at(`<a href=${file}?${secret}>Get</a>`)}?${secret}`;
  const { tabId } = await berth.call('tab_open', { isPrivate: true, url });
  await read(tabId, `document.cookie = localStorage.note = document.title = "${secret}"; document.links[0].click()`);
  await berth.call('tab_set_site', { tabId, zoom: 2 });
  const files = [{ name: `${secret}.txt`, base64: btoa(secret) }];
  await berth.call('tab_choose_files', { tabId, files, dropAt: { x: -1, y: -1 } });
  await until(async () => (await berth.call('download_list', {})).downloads[0]?.state === 'done');
  expect(await until(() => filesHolding(secret))).toHaveLength(2);
  await berth.stop('SIGKILL');
  await until(() => filesHolding(secret).length === 0);
});
