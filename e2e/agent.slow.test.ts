import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { FIXTURE_AGENT } from '../server/features/agent/testing/chat.ts';
import { startSite } from '../server/features/driver/testing/site.ts';
import { type Heard, type Reply, type ScriptedModel, startModel } from '../server/features/model/testing/index.ts';
import { startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { BrowserPane } from './testing/browser-pane.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

const PAGE = `<!doctype html>
<title>Counter</title>
<h1>Counter</h1>
`;
const SERVER = `require('http').createServer((_, response) => response.setHeader('content-type', 'text/html').end(require('fs').readFileSync('index.html')))
  .listen(0, '127.0.0.1', function () { console.log('http://127.0.0.1:' + this.address().port); });`;
const BUTTON = `<button onclick="this.textContent = 'Clicked ' + ++cuont">Count</button>\n<script>let count = 0;</script>`;
const LOG = '[role=log]';
const MESSAGE = 'textarea[aria-label=Message]';

let berth: TestBerth;
let model: ScriptedModel;
let page: Workbench;
let project: { projectId: string; spaceId: string; path: string };

const use = (name: string, input: object): Reply => ({ calls: [[name, input]] });
const edit = (oldText: string, newText: string) =>
  use('workspace_edit_file', { path: 'index.html', edits: [{ oldText, newText }] });
/** The latest match in what the model has been told. */
const latest = ({ body }: Heard, pattern: RegExp) =>
  [
    ...body.messages
      .map(({ content }) => content)
      .join('\n')
      .matchAll(pattern),
  ].at(-1)![1]!;
const tabOf = (heard: Heard) => latest(heard, /\b(tab_\w+)/g);
const clickCount = (heard: Heard) =>
  use('browser_click', { tabId: tabOf(heard), ref: latest(heard, /button "Count" \[(\w+)\]/g) });
const html = () => readFileSync(join(project.path, 'index.html'), 'utf8');
const idle = () => page.waitForSelector(`${LOG}[aria-busy=false]`);
const isSpinning = () =>
  document.querySelector('[role=log] .animate-spin')?.getAnimations()[0]?.playState === 'running';

async function say(text: string): Promise<void> {
  await page.type(MESSAGE, text);
  await page.keyboard.press('Enter');
}

beforeAll(async () => {
  model = await startModel();
  berth = await startBerth();
  project = await berth.openProject({
    'index.html': PAGE,
    'server.js': SERVER,
    'package.json': '{"scripts":{"dev":"node server.js"}}',
  });
  execFileSync(
    'sh',
    ['-c', 'git init -q && git add -A && git -c user.name=Test -c user.email=test@example.com commit -qm Start'],
    { cwd: project.path },
  );
  page = await openWorkbench(berth, project.spaceId);
});

test('with no model, the pane leads to one', async () => {
  await page.waitForSelector('[role=tree]');
  await press(page, 'Control+KeyI');
  await waitForText(page, 'Set up a model');
  await page.locator('::-p-text(Connect a model server)').click();
  await waitForText(page, 'keys.json', '[role=dialog]');
  await page.type('::-p-aria([role="textbox"][name="Address"])', model.baseUrl);
  model.contextTokens = 32_000;
  await click(page, 'button', 'Add provider');
  await page.waitForSelector('[role=dialog]', { hidden: true });
  await click(page, 'button', 'Model: Choose a model');
  await page.locator('[role=option] ::-p-text(scripted)').click();
  await page.waitForSelector('[aria-label="Model: local/scripted"]');
});

test('the agent edits, runs the app, meets an error in the page and fixes it, while the user approves', async () => {
  const steps = [
    { text: 'Add the button', status: 'in_progress' },
    { text: 'Try it in the browser', status: 'pending' },
  ];
  model.script(
    { reasoning: 'The page is small.', text: 'I will add it to the page.', ...use('update_plan', { steps }) },
    edit('</h1>', `</h1>\n${BUTTON}`),
    use('project_run', {}),
    (heard) => use('process_wait', { processId: latest(heard, /\b(process_[0-9a-f]{10})/g) }),
    (heard) => use('browser_open', { url: latest(heard, /(http:\/\/(?:127\.0\.0\.1|localhost):\d+)/g) }),
    clickCount,
    (heard) => edit(latest(heard, /(\w+) is not defined/g), 'count'),
    (heard) =>
      use('browser_navigate', {
        tabId: tabOf(heard),
        url: latest(heard, /(http:\/\/(?:127\.0\.0\.1|localhost):\d+)/g),
      }),
    clickCount,
    (heard) => use('browser_screenshot', { tabId: tabOf(heard) }),
    (heard) =>
      `The button now says **${latest(heard, /(Clicked \d+)"/g)}**. <img src=x onerror=alert(1)> ![remote](http://example.invalid/a.png)`,
  );
  await page.type(MESSAGE, 'Add a counter to @index');
  await page.waitForSelector('[role=option] ::-p-text(index.html)');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Enter');

  await berth.nextRequest();
  await waitForText(page, 'Add the button', '[aria-label=Plan]');
  expect(model.heard[0]!.raw).toContain('<title>Counter</title>');
  await waitForText(page, 'Waiting', `${LOG} [aria-label="Edit file"]`);
  expect(html()).toBe(PAGE);
  await click(page, 'button', 'Permissions: Ask first');
  await page.locator('[role=menu] ::-p-text(Auto)').click();
  await page.locator(`${LOG} button::-p-text(Allow)`).click();

  await waitForText(page, 'Clicked 1', `${LOG} strong`);
  await idle();
  await page.waitForSelector(`${LOG} img[alt=Screenshot]`);
  expect(await page.$$(`${LOG} img`)).toHaveLength(1);
  expect(html()).toContain('++count');
  expect(model.heard.at(-1)!.raw).toContain('data:image/');
});

test('a comment on a line goes back to the agent, and the turn can be undone', async () => {
  model.script({ calls: [['ask_user', { question: 'Which label?', options: ['Add one', 'Plus'] }]] }, 'Noted.');
  await click(page, 'button', 'Review');
  await click(page, 'button', 'Comment on line 4');
  await page.type('[aria-label="Your comment on line 4"]', 'Rename it');
  await click(page, 'button', 'Send 1 comment');
  await page.waitForSelector(`[data-state=needsYou] ${MESSAGE}[placeholder="Answer the question"]`);
  await click(page, 'button', 'Add one');
  await page.waitForFunction(() => document.activeElement?.ariaLabel === 'Message');
  await waitForText(page, 'Noted.', LOG);
  await idle();
  expect(model.heard[0]!.body.messages.at(-1)!.content).toMatch(
    /index\.html:4\n> <button.*\nRename it[\s\S]*Dev servers:[\s\S]*Browser tabs:/,
  );

  await page.locator(`${LOG} button::-p-text(Undo all)`).click();
  await waitForText(page, 'Undone', LOG);
  expect(html()).toBe(PAGE);
});

test('spinners rest for typing, Stop hands back a queued message, and the transcript outlasts a reload', async () => {
  model.script({ text: 'Going on and on', hold: new Promise(() => {}) });
  await say('Talk');
  await waitForText(page, 'Going on and on', LOG);
  await page.waitForFunction(isSpinning);
  await until(async () => {
    await page.keyboard.press('End');
    return !(await page.evaluate(isSpinning));
  });
  await page.waitForFunction(isSpinning);
  await say('And then this');
  await waitForText(page, 'And then this', '[aria-label="Queued messages"]');
  await page.reload();
  await waitForText(page, 'Going on and on', LOG);
  await click(page, 'button', 'Stop the agent');
  await waitForText(page, 'Stopped after', LOG);
  await until(() => page.$eval(MESSAGE, (box) => box.value === 'And then this'));
});

test('a pasted image is sent, earlier messages load on scrolling, and unclear changes are confirmed', async () => {
  const reads = Array.from({ length: 40 }, (): [string, object] => ['workspace_read_file', { path: 'index.html' }]);
  model.script({ calls: [...reads, ['shell_run', { command: 'echo made > made.txt; exit 3' }]] }, 'Made it.');
  await page.$eval(MESSAGE, async (box) => {
    const canvas = new OffscreenCanvas(4, 4);
    canvas.getContext('2d');
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], 'pasted.png'));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  await waitForText(page, 'pasted.png', '[aria-label=Attachments]');
  await say('');
  await waitForText(page, 'author unclear', LOG);
  await waitForText(page, 'Exit code 3', `${LOG} [data-status=failed]`);
  expect(model.heard[0]!.body.messages.at(-1)!.content).toMatchObject([{}, { type: 'image_url' }]);

  await page.reload();
  await waitForText(page, 'Made it.', LOG);
  expect(await page.$eval(LOG, (log) => log.textContent)).not.toContain('Add a counter');
  await until(() =>
    page.$eval(LOG, (log) => {
      log.parentElement!.scrollTo({ top: -log.scrollHeight });
      return log.textContent!.includes('Add a counter');
    }),
  );

  await page.locator(`${LOG} button::-p-text(Undo all)`).click();
  await click(page, 'button', 'Tick all');
  await click(page, 'button', 'Undo changes');
  await until(() => !existsSync(join(project.path, 'made.txt')));
});

test('an element that is picked in a browser tab reaches the model with its HTML, styles and picture', async () => {
  model.script('A teal button.');
  for (const { tabId } of (await berth.call('tab_list', {})).tabs) await berth.call('tab_close', { tabId });
  const url = (await startSite()).at('<button class=buy style="color:teal">Buy</button>');
  const { tabId } = await berth.call('tab_open', { spaceId: project.spaceId, url });
  await click(page, 'button', 'Pick an element');
  await waitForText(page, 'Click an element');
  await new BrowserPane(berth, page, tabId).click('.buy');
  await click(page, 'button', 'Send to agent');
  await waitForText(page, 'button.buy', '[aria-label=Attachments]');
  await page.waitForFunction(() => document.activeElement?.ariaLabel === 'Message');
  await page.keyboard.type('What is this?\n');
  const heard = await until(() => model.heard[0]);
  const sent = JSON.stringify(heard.body.messages.at(-1));
  for (const part of ['>Buy<', 'rgb(0, 128, 128)', 'data:image/']) expect(sent).toContain(part);
});

test('a link in a reply opens the file, also by its full path', async () => {
  model.script(`See [the server](${join(project.path, 'server.js')}:2) and [the page](index.html:2).`);
  await idle();
  await say('Where?');
  await page.waitForSelector(`${LOG} a[href="./index.html:2"]`);
  await click(page, 'link', 'the server');
  await waitForText(page, 'createServer', '.view-lines');
  // The tab is drawn before the server has stored it.
  await until(async () =>
    JSON.stringify(await berth.call('space_get', { spaceId: project.spaceId })).includes('"key":"server.js"'),
  );
});

test('the commit box suggests a message', async () => {
  model.script('Empty the page');
  await berth.call('workspace_write_file', { projectId: project.projectId, path: 'index.html', text: '' });
  await press(page, 'Control+Shift+KeyG');
  await click(page, 'button', 'Suggest a commit message');
  await until(() => page.$$eval('textarea', (boxes) => boxes.some(({ value }) => value === 'Empty the page')));
});

test('a conversation out of sight says when it is done, and is found by its words', async () => {
  const { agentId } = await berth.call('agent_create', {
    projectId: project.projectId,
    acp: FIXTURE_AGENT,
    title: 'Elsewhere',
  });
  await berth.call('agent_send', { agentId, text: 'say aubergine', wait: true });
  await waitForText(page, 'An agent is done');
  await page.locator('::-p-aria([name="Agents"])').click();
  await waitForText(page, 'Unread', '[data-rows]');
  await page.type('[aria-label="Search conversations"]', 'auberg');
  await until(async () => (await page.$$('[data-rows] [data-row]')).length === 1);
  await page.click('[data-rows] [data-row]');
  await waitForText(page, 'cannot hold');
  await waitForText(page, 'aubergine', LOG);
  expect(page.errors).toEqual([]);
});
