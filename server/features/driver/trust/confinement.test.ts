import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { defer, startBerth, type TestBerth, until } from '../../../testing/index.ts';
import { oneTab, type TestTab, tabOf } from '../testing/tab.ts';
import { secretFilesAt } from './served-secrets.ts';

/** Like a dev server, it gives out any file, as a module if asked. It also echoes on a WebSocket. */
const SERVER = `
const server = require('http').createServer(({ url }, response) => {
  const { pathname, search } = new URL(url, 'http://host');
  const file = decodeURIComponent(pathname).replace(/^\\/@fs/, '').replace(process.cwd(), '');
  require('fs').readFile('.' + file, 'utf8', (error, text) => {
    const type = search === '?raw' || file.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(error ? 404 : 200, { 'content-type': type, 'access-control-allow-origin': '*' });
    response.end(search === '?raw' ? 'export default ' + JSON.stringify(text) : text);
  });
});
new (require(${JSON.stringify(join(process.cwd(), 'node_modules/ws'))}).WebSocketServer)({ server });
server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

/** Runs an async function's source in each kind of worker. */
const HELPERS = `<title>App</title><script>
  read = (url) => fetch(url).then((response) => response.text());
  blob = (source) => URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  answer = (port) => new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));
  inWorker = (work) => answer(new Worker(blob(work + '.catch(() => "refused").then(postMessage)')));
  inShared = (work) => answer(new SharedWorker(blob('onconnect = ({ ports: [port] }) => ' + work + '.catch(() => "refused").then((x) => port.postMessage(x))')).port);
  socket = (url) => new Promise((resolve) => Object.assign(new WebSocket(url), { onopen: () => resolve('open'), onerror: () => resolve('refused') }));
</script>`;

let berth: TestBerth;
let project: { projectId: string; path: string };
let origin: string;
let visit: (url: string) => Promise<TestTab>;

const run = (tab: TestTab, source: string) =>
  tab.do('evaluate', { expression: `Promise.resolve(${source}).catch(() => 'refused')` });
const usersTab = async (path: string) => {
  const { tabId } = await berth.call('browser_open', { url: origin + path, projectId: project.projectId });
  return tabOf(berth, tabId, '');
};

beforeAll(async () => {
  berth = await startBerth();
  project = await berth.openProject({
    '.env': 'hush',
    'certs/key.pem': 'hush',
    'credentials.json': '"hush"',
    'notes.txt': 'hello',
    'index.html': HELPERS,
    'eager.html': `<script type=module>import text from '/.env?raw'; document.body.append(text)</script>`,
    'offline/index.html': HELPERS,
    'offline/worker.js': `onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))`,
    'serve.js': SERVER,
    'package.json': '{"scripts":{"dev":"node serve.js"}}',
  });
  const { projectId, path } = project;
  symlinkSync('.env', join(path, 'innocent.txt'));
  await berth.call('project_run', { projectId });
  origin = new URL(await until(async () => (await berth.call('process_list', { projectId })).processes[0]?.url)).origin;
  visit = oneTab(await berth.delegate(projectId, 'auto'));
});

test('an address is traced to the secret files that a server may answer it with', () => {
  const filesAt = (path: string) => secretFilesAt(new URL(`http://host${path}`), project.path);
  for (const path of [
    '/%2Eenv',
    '/%252Eenv',
    '//.env/',
    '/a%2F..%5C.env',
    '/.env%00.txt',
    '/innocent.txt?raw',
    `/@fs${project.path}/.env`,
    `/source?file=file://${project.path}/.env`,
  ])
    expect([path, filesAt(path)]).toEqual([path, expect.arrayContaining(['.env'])]);
  for (const path of ['/credentials?import', '/@id/credentials.json', '/credentials.json.map'])
    expect([path, filesAt(path)]).toEqual([path, ['credentials.json']]);
  for (const path of ['/', '/notes.txt', '/.env.example', '/list?sort=user.key', '/%', '/src/env.ts'])
    expect([path, filesAt(path)]).toEqual([path, []]);
});

test("a delegate's script gets no secret file by any kind of request, while the user's tab does", async () => {
  const [tab, users] = [await visit(`${origin}/index.html`), await usersTab('/index.html')];
  const fetching = `fetch('${origin}/.env').then((response) => response.text())`;
  for (const source of [
    `read('/.env')`,
    `read('/certs/%6Bey.pem')`,
    `read('/innocent.txt')`,
    `read('/@fs${project.path}/.env')`,
    `read('${origin.replace('127.0.0.1', 'localhost')}/.env')`,
    `import('/innocent.txt?raw').then((module) => module.default)`,
    `inWorker(${JSON.stringify(fetching)})`,
    `inWorker("import('${origin}/.env?raw').then((module) => module.default)")`,
    `new Promise((resolve) => document.body.append(Object.assign(document.createElement('iframe'), { src: '/.env', onload: resolve }))).then(() => frames[0].document.body.textContent)`,
  ]) {
    expect([source, await run(tab, source), await run(users, source)]).toEqual([source, 'refused', 'hush']);
  }
  expect(await run(tab, `inShared(${JSON.stringify(fetching)})`)).toBe('refused');
  expect(await run(tab, `inShared(${JSON.stringify(fetching.replace('.env', 'notes.txt'))})`)).toBe('hello');
  expect(await run(tab, `read('/notes.txt')`)).toBe('hello');
  expect(await tab.do('observe')).toContain('blocked: .env is a secret file, which needs a grant');
  expect(
    await run(
      tab,
      `(popup = open('/index.html'), new Promise((resolve) => (popup.onload = resolve))).then(() => popup.eval("import('/.env?raw')")).finally(() => popup.close())`,
    ),
  ).toBe('refused');
});

test('nor through a service worker', async () => {
  const tab = await visit(`${origin}/offline/index.html`);
  await tabOf(berth, tab.tabId, '').do('evaluate', {
    expression: `navigator.serviceWorker.register('worker.js'); new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = () => resolve(0)))`,
  });
  expect(await run(tab, `read('/.env')`)).toBe('refused');
  expect(await run(tab, `read('/notes.txt')`)).toBe('hello');
});

test('a page that has loaded a secret file needs its grant, and the grant opens the file to scripts', async () => {
  const { tabId } = await usersTab('/eager.html');
  const tab = tabOf(await berth.delegate(project.projectId, 'auto'), tabId, '');
  await tab.do('use_start');
  for (const [verb, args] of [['observe'], ['evaluate', { expression: '1' }]] as const) {
    const outcome = tab.fail(verb, args);
    expect((await berth.answer(false)).needs).toEqual([{ kind: 'secret', target: '.env' }]);
    expect(await outcome).toMatch(/^PERMISSION_DENIED/);
  }
  await tab.do('navigate', { url: `${origin}/index.html` });
  await berth.call('grant_create', { projectId: project.projectId, kind: 'secret', target: 'certs' });
  expect([await run(tab, `read('/certs/key.pem')`), await run(tab, `read('/.env')`)]).toEqual(['hush', 'refused']);
});

test("nothing in a delegate's tab reaches Berth's port, though the user emulates a network, until it is taken back", async () => {
  const { port } = new URL(berth.instance.url);
  // The same port on another loopback address is closed too, and there a connection can be counted.
  let connections = 0;
  const twin = createServer((socket) => socket.once('data', () => socket.destroy(void connections++)));
  await once(twin.listen(Number(port), process.platform === 'linux' ? '127.0.0.2' : '::1'), 'listening');
  defer(() => twin.close());
  const host = `${process.platform === 'linux' ? '127.0.0.2' : '[::1]'}:${port}`;
  const tab = await visit(`${origin}/index.html`);
  const users = tabOf(berth, tab.tabId, '');
  const connect = `'(' + socket + ')("ws://${host}/")'`;
  const sources = [
    ...['img', 'script'].map(
      (tag) =>
        `new Promise((resolve) => document.body.append(Object.assign(document.createElement('${tag}'), { src: 'http://${host}/${tag}', onerror: () => resolve(0) })))`,
    ),
    `socket('ws://${host}/')`,
    `inWorker(${connect})`,
    `inWorker('(' + answer + ')(new Worker("' + blob(${connect} + '.then(postMessage)') + '"))')`,
    `inShared("fetch('http://${host}/')")`,
  ];
  // With no script of a delegate's in the page, only requests for that port are paused.
  for (const source of sources.slice(0, 3)) await run(users, source);
  for (const network of ['online', 'fast-4g'] as const) {
    await berth.call('tab_emulate', { tabId: tab.tabId, network });
    for (const source of sources) expect([source, await run(tab, source).then(() => connections)]).toEqual([source, 0]);
    expect(await run(tab, `socket('${origin.replace('http', 'ws')}')`)).toBe('open');
  }
  await berth.call('tab_emulate', { tabId: tab.tabId, network: 'offline' });
  expect(await run(tab, `read('/notes.txt')`)).toBe('refused');
  await berth.call('tab_emulate', { tabId: tab.tabId, network: 'online' });
  await users.do('use_end');
  await users.do('navigate', { url: 'reload' });
  await run(users, `socket('ws://${host}/')`);
  expect(connections).toBeGreaterThan(0);
});
