import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth } from '../../testing/index.ts';
import { type Route, redirectTo, startSite, type TestSite } from '../driver/testing/site.ts';

let berth: TestBerth;
let site: TestSite;
let projectId: string;

const json =
  (value: unknown, heard: unknown[] = []): Route =>
  (response, { url, headers }) => {
    heard.push({ url, headers });
    response.end(JSON.stringify(value));
  };

beforeAll(async () => {
  [berth, site] = await Promise.all([startBerth(), startSite()]);
  ({ projectId } = await berth.openProject());
});

test('a page is read as Markdown after its scripts ran, in parts, and leaves no cookie or tab', async () => {
  const url = site.at(`<nav>Menu</nav><h1>Guide</h1><p id=a></p>
    <script>alert('hi'); a.textContent = 'Cookies: ' + (document.cookie || 'none'); document.cookie = 'seen=1'</script>`);
  expect(await berth.call('research_read', { url })).toEqual({
    url,
    title: 'Test',
    markdown: '# Guide\n\nCookies: none',
    next: null,
  });
  expect(await berth.call('research_read', { url, from: 9, length: 11 })).toMatchObject({
    markdown: 'Cookies: no',
    next: 20,
  });
  expect((await berth.call('browser_tabs', {})).tabs).toEqual([]);
});

test('an error page, a download and a local file are not passed off as a page', async () => {
  const read = (url: string) => berth.call('research_read', { url });
  await expect(read(site.at((response) => response.writeHead(404).end('Gone')))).rejects.toThrow('HTTP 404');
  const download = site.at((response) => response.setHeader('content-type', 'application/zip').end('PK'));
  await expect(read(download)).rejects.toThrow('download');
  await expect(read(`file://${berth.home}`)).rejects.toThrow('Only http and https');
});

test.each([
  ['the server', redirectTo],
  ['a script', (url: string) => `<script>location = '${url}'</script>`],
])('a redirect by %s to another origin is not sent until the user allows it', async (_, redirect) => {
  const other = await startSite();
  const target = `${other.at('Arrived')}?text=private`;
  const url = site.at(redirect(target));
  const agent = await berth.delegate(projectId);
  const denied = agent.attempt('research_read', { url });
  expect((await berth.answer(true, 'conversation')).needs).toContainEqual({ kind: 'network', target: site.origin });
  expect((await berth.answer(false)).preview).toMatchObject({ code: target });
  expect(await denied).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  expect(other.asked).toEqual([]);
  const allowed = agent.call('research_read', { url });
  await berth.answer(true);
  expect(await allowed).toMatchObject({ markdown: 'Arrived' });
});

test('a barred site is not reached even in auto mode, and read-only mode sends nothing', async () => {
  const barred = await startSite();
  const url = barred.at('Secret');
  await berth.call('site_set_rule', { origin: barred.origin, rule: 'none' });
  const [auto, readOnly] = await Promise.all([
    berth.delegate(projectId, 'auto'),
    berth.delegate(projectId, 'readOnly'),
  ]);
  await expect(auto.call('research_read', { url })).rejects.toThrow('no access');
  await expect(auto.call('research_read', { url: site.at(redirectTo(url)) })).rejects.toThrow('no access');
  await expect(readOnly.call('research_read', { url: site.at('Open') })).rejects.toThrow('read-only');
  expect(barred.asked).toEqual([]);
});

test('a search goes to the provider that the user set, after they saw the query', async () => {
  await expect(berth.call('research_search', { query: 'a' })).rejects.toThrow('No search provider');
  const heard: { url: string }[] = [];
  const results = [{ title: 'Grid', url: 'https://example.com/', content: 'Rows' }, { url: 'javascript:1' }];
  await berth.call('research_provider_set', { kind: 'searxng', baseUrl: site.at(json({ results }, heard)) });
  const searching = (await berth.delegate(projectId)).call('research_search', { query: 'css & grid' });
  expect((await berth.answer(true)).preview).toMatchObject({ code: 'css & grid' });
  expect(await searching).toEqual({ hits: [{ title: 'Grid', url: 'https://example.com/', snippet: 'Rows' }] });
  expect(heard[0]!.url).toMatch(/\/search\?q=css\+%26\+grid&format=json$/);
});

test("a provider's key is sent in its header, and does not follow a redirect", async () => {
  const heard: unknown[] = [];
  const hit = { title: 'A', url: 'https://example.com/' };
  const search = async (kind: 'brave' | 'tavily', route: Route) => {
    await berth.call('research_provider_set', { kind, baseUrl: site.at(route), apiKey: 'k1' });
    return (await berth.call('research_search', { query: 'a' })).hits;
  };
  expect(await search('brave', json({ web: { results: [{ ...hit, description: 'B' }] } }, heard))).toEqual([
    { ...hit, snippet: 'B' },
  ]);
  expect(await search('tavily', json({ results: [] }, heard))).toEqual([]);
  await expect(search('brave', redirectTo(site.at(json({}, heard))))).rejects.toThrow('redirects');
  expect(heard).toMatchObject([
    { headers: { 'x-subscription-token': 'k1' } },
    { headers: { authorization: 'Bearer k1' } },
  ]);
});
