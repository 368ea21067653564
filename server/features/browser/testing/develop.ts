import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { PickedElement } from '../../../protocol/browser/browser.ts';
import { defer, type TestBerth, testEnvironment, until } from '../../../testing/index.ts';
import { refIn, startSite } from '../../driver/testing/site.ts';
import { attachPane, evaluate } from './pane.ts';

/** Serves a project, whose `node_modules` holds Vite, and gives its address. */
export async function startVite(cwd: string): Promise<string> {
  const vite = join(cwd, 'node_modules/vite/bin/vite.js');
  const env = { ...testEnvironment(cwd), NO_COLOR: '1' };
  const child = spawn(process.execPath, [vite, '--host', '127.0.0.1', '--port', '0'], { cwd, env });
  defer(() => child.kill());
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  return until(() => /http:\/\/127\.0\.0\.1:\d+\//.exec(output)?.[0]);
}

export async function pick(berth: TestBerth, tabId: string, selector: string): Promise<PickedElement> {
  const pane = await attachPane(berth, tabId);
  await until(() => evaluate(berth, tabId, `Boolean(document.querySelector(${JSON.stringify(selector)}))`));
  return (await berth.call('tab_pick_element', { tabId }, { onProgress: () => void pane.click(selector) })).element;
}

/** Records an order that an agent and a person place together. `orders` gets one entry each time it is placed. */
export async function recordOrder(berth: TestBerth): Promise<{ tabId: string; orders: string[] }> {
  const site = await startSite();
  const orders: string[] = [];
  const done = site.at((response, request) => {
    orders.push(decodeURIComponent(request.url?.split('?')[1] ?? ''));
    response.end('<title>Ordered</title>');
  });
  const frame = site.at(`<button onclick="parent.document.forms[0].gift.checked = true">Gift wrap</button>`);
  const popup = site.at(`<button onclick="opener.log('signed'); close()">Sign</button>`);
  const extras = `<script>log = (word) => { document.forms[0].log.value += word + '.' }</script>
    <style>nav button { display: none } nav:hover button { display: inline }</style>
    <nav><a href=#>Extras</a> <button onclick="log('flag')">Flag</button></nav>
    <button onpointerdown="log(event.shiftKey && 'menu'); return false">Menu</button>
    <button id=twice ondblclick="log('twice')">Twice</button>
    <button draggable=true>Crate</button> <button ondragover="return false" ondrop="log('stowed')">Hold</button>
    <button onpointerdown="this.setPointerCapture(event.pointerId)" onpointerup="event.offsetX > this.offsetWidth && log('slid')">Slider</button> <button>Far end</button>
    <input type=file aria-label=Papers onchange="this.files[0].text().then(log)">
    <button onclick="window.open('${popup}')">Contract</button><br>`;
  const url =
    site.at(`${extras}<form action=${done} onsubmit="return confirm('Sure?')"><label>Boat <input name=boat></label>
    <label>Size <select name=size><option>S<option>L</select></label><input type=checkbox name=gift><input name=note><input type=hidden name=log></form>
    <iframe src=${frame}></iframe><button onclick="document.forms[0].requestSubmit()">Place it</button>`);
  const { projectId } = await berth.openProject({ 'papers.txt': 'papers' });
  const { tabId, observation } = await berth.call('browser_open', { url, projectId });
  const ref = (words: string): string => refIn(observation, words);
  await berth.call('tab_start_recording', { tabId });
  await berth.call('browser_type', { tabId, ref: ref('Boat'), text: '"Petrel"`\\' });
  await berth.call('browser_select', { tabId, ref: ref('Size'), option: 'L' });
  await berth.call('browser_click', { tabId, ref: ref('Gift wrap') });
  const hovered = await berth.call('browser_hover', { tabId, ref: ref('Extras') });
  await berth.call('browser_click', { tabId, ref: refIn(hovered.observation, 'Flag') });
  await berth.call('browser_click', { tabId, ref: ref('Menu'), modifier: 'Shift' });
  await berth.call('browser_click', { tabId, ref: ref('Twice'), double: true });
  await berth.call('browser_drag', { tabId, ref: ref('Crate'), to: ref('Hold') });
  await berth.call('browser_drag', { tabId, ref: ref('Slider'), to: ref('Far end') });
  await berth.call('browser_upload', { tabId, ref: ref('Papers'), paths: ['papers.txt'] });
  await berth.call('browser_click', { tabId, ref: ref('Contract') });
  const signing = await until(async () =>
    (await berth.call('tab_list', {})).tabs.find((tab) => tab.url === popup && !tab.isLoading),
  );
  await (await attachPane(berth, signing.tabId)).click('button');
  await until(() => evaluate(berth, tabId, 'document.forms[0].log.value.includes("signed")'));
  const pane = await attachPane(berth, tabId);
  await pane.click('[name=note]');
  for (const key of 'hi') pane.press(key, { text: key });
  await pane.click('iframe + button');
  await until(async () => (await berth.attempt('tab_answer_dialog', { tabId, accept: true })).ok);
  await until(async () =>
    (await berth.call('tab_list', {})).tabs.some((tab) => tab.tabId === tabId && tab.title === 'Ordered'),
  );
  return { tabId, orders };
}
