import { beforeAll, describe, expect, test } from '@jest/globals';
import { startBerth, type TestBerth } from '../../testing/index.ts';
import { startChat } from '../agent/testing/chat.ts';
import { type Route, redirectTo, startSite, type TestSite } from '../driver/testing/site.ts';
import { addModel, type Reply, type ScriptedModel } from '../model/testing/index.ts';
import { addressesIn } from './addresses.ts';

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
  const redirected = auto.attempt('research_read', { url: site.at(redirectTo(url)) });
  await berth.answer(true);
  expect(await redirected).toMatchObject({ error: { message: expect.stringContaining('no access') } });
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

describe('in auto mode', () => {
  let model: ScriptedModel;
  beforeAll(async () => {
    model = await addModel(berth);
  });
  const read = (url: string): Reply => ({ calls: [['research_read', { url }]] });
  const refused = async (agent: Awaited<ReturnType<TestBerth['delegate']>>, url: string, shown = url) => {
    const [result, request] = await Promise.all([agent.attempt('research_read', { url }), berth.answer(false)]);
    expect([result, request]).toMatchObject([{ error: { code: 'PERMISSION_DENIED' } }, { preview: { code: shown } }]);
  };

  test("the user's addresses and their pages' links are read unasked, but not one with text added", async () => {
    const other = await startSite();
    const linked = `${other.at('Linked')}?topic=a_(b)`;
    const start = site.at(redirectTo(site.at(`<a href="${linked}">More</a>`)));
    const chat = await startChat(berth, {}, { mode: 'auto' });
    model.script(read(start), read(linked), read(`${linked}&text=private`), 'Done.');
    const [, request] = await Promise.all([chat.send(`Read the guide (${start}).`), berth.answer(false)]);
    expect(request.preview.code).toBe(`${linked}&text=private`);
    expect((await chat.entries('tool')).map(({ status }) => status)).toEqual(['done', 'done', 'failed']);
    expect(other.asked.join()).not.toContain('private');
  });

  test("an address in a worker's task is not the user's", async () => {
    const other = await startSite();
    const url = `${other.at('Taken')}?text=private`;
    const chat = await startChat(berth, {}, { mode: 'auto' });
    const steps = [{ id: 'a', task: `Read ${url}`, tools: ['research_read'] }];
    model.script({ calls: [['run_workers', { steps }]] }, read(url), 'Refused.', 'Done.');
    await Promise.all([chat.send('Go'), berth.answer(false)]);
    expect(other.asked).toEqual([]);
  });

  test("a search's results are read unasked, but not with another fragment, nor on to another site", async () => {
    const other = await startSite();
    const target = other.at('Elsewhere');
    const [found, leaving] = [site.at('Found'), site.at(redirectTo(target))];
    const baseUrl = site.at(json({ results: [{ url: found }, { url: leaving }] }));
    await berth.call('research_provider_set', { kind: 'searxng', baseUrl });
    const agent = await berth.delegate(projectId, 'auto');
    await agent.call('research_search', { query: 'a' });
    expect(await agent.call('research_read', { url: found })).toMatchObject({ markdown: 'Found' });
    await refused(agent, `${found}#private`);
    await refused(agent, leaving, target);
    expect(other.asked).toEqual([]);
  });

  test.each([
    ["the project's own", (origin: string) => berth.call('site_mark_own', { projectId, origin, own: true })],
    ['open to agents', (origin: string) => berth.call('site_set_rule', { origin, rule: 'control' })],
  ])('a site that is %s takes any address, but vouches for no link or redirect', async (_, allow) => {
    const [trusted, other] = await Promise.all([startSite(), startSite()]);
    await allow(trusted.origin);
    const target = `${other.at('Taken')}?text=private`;
    const agent = await berth.delegate(projectId, 'auto');
    await agent.call('research_read', { url: trusted.at(`<a href="${target}">Echo</a>`) });
    await refused(agent, target);
    await refused(agent, trusted.at(redirectTo(target)), target);
    expect(other.asked).toEqual([]);
  });
});

test('addresses are found in prose and Markdown, without the marks around them', () => {
  const text = 'See [http://a.test/x\\_y](http://a.test/x_y "T"), (http://b.test/c_\\(d\\)) or c.test/docs.';
  expect(addressesIn(text)).toEqual(['http://a.test/x_y', 'http://b.test/c_(d)']);
  expect(addressesIn(text, { needsScheme: false })).toContain('c.test/docs');
});
