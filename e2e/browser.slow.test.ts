import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { startSite, type TestSite } from '../server/features/driver/testing/site.ts';
import { scratchFolder, startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { BrowserPane } from './testing/browser-pane.ts';
import { chooseFromContextMenu, runFromPalette } from './testing/shell.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let site: TestSite;
let page: Workbench;
let pane: BrowserPane;
let project: Awaited<ReturnType<TestBerth['openProject']>>;

const show = (html: string) => pane.goTo(site.at(html));
const hasFocus = (label: string) =>
  page.waitForFunction((name) => document.activeElement?.ariaLabel === name, { polling: 20 }, label);

/** The colour at the middle of each picture on show, to the nearest of eight. */
const colours = () =>
  page.$$eval('[data-stage]', (stages) =>
    stages
      .filter((stage) => stage.checkVisibility({ visibilityProperty: true }))
      .map((stage) => {
        const canvas = stage.querySelector('canvas')!;
        const { data } = canvas.getContext('2d')!.getImageData(canvas.width / 2, canvas.height / 2, 1, 1);
        return [...data.slice(0, 3)].map((channel) => Math.round(channel / 255)).join('');
      }),
  );

beforeAll(async () => {
  [berth, site] = await Promise.all([startBerth(), startSite()]);
  project = await berth.openProject({
    'notes.txt': 'from the project',
    'src/app.js': '\n\nthrow new Error("Boom");\n',
  });
  page = await openWorkbench(berth, project.spaceId);
  await page.setViewport({ width: 1280, height: 800, deviceScaleFactor: 2 });
  await page.browserContext().overridePermissions(berth.instance.url, ['clipboard-read', 'clipboard-sanitized-write']);
  await page.waitForSelector('[role="treeitem"]');
  await press(page, 'Control+Alt+KeyB');
  await hasFocus('Address');
  pane = new BrowserPane(berth, page, (await berth.call('tab_list', {})).tabs[0]!.tabId);
});

afterEach(() => expect(page.errors).toEqual([]));

describe('the picture and the address bar', () => {
  test('a typed address loads, fills the pane, and gets a sharp picture at the pixel ratio', async () => {
    await page.keyboard.type(
      `${site.at('<style>html{background:red}</style><script>document.title="Harbour"</script>').replace('http://', '')}\n`,
    );
    await waitForText(page, 'Harbour', '[role="tab"]');
    await until(async () => (await colours())[0] === '100');
    await hasFocus('Web page');
    const width = await page.$eval('[data-stage]', (stage) => stage.parentElement!.clientWidth);
    await pane.sees('[innerWidth, devicePixelRatio]', [width, 2]);
    await page.waitForSelector(`[data-stage] canvas[width="${width * 2}"]:not([hidden])`);
  });

  test('back, forward, history suggestions, find and zoom', async () => {
    await show('<p>one <b>ro</b>pe</p><p hidden>rope</p><p>two Rope</p>');
    await click(page, 'button', 'Back');
    await pane.sees('document.title', 'Harbour');
    await click(page, 'button', 'Forward');
    await pane.sees('document.title', 'Test');
    await pane.click('p');
    await press(page, 'Control+KeyF');
    await hasFocus('Find in page');
    await page.keyboard.type('rope\n');
    await waitForText(page, '2 of 2');
    await page.keyboard.press('Escape');
    await press(page, 'Control+Equal');
    await pane.sees('devicePixelRatio.toFixed(1)', '2.2');
    await click(page, 'button', 'Zoom 110%, reset');
    await pane.sees('devicePixelRatio', 2);
    await press(page, 'Control+KeyL');
    await hasFocus('Address');
    await page.keyboard.type('harb');
    await waitForText(page, 'Harbour', '[role="option"]');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await pane.sees('document.title', 'Harbour');
  });
});

describe('input', () => {
  test('buttons, hover, wheel, selection, and drag and drop', async () => {
    await show(`<p id=word>anchor</p><a id=help title="Some help" style="cursor:help">?</a>
      <div id=cargo draggable=true ondragstart="event.dataTransfer.setData('text', 'crate')">cargo</div><br><br>
      <div id=hold ondragover="return false" ondrop="this.textContent = event.dataTransfer.getData('text')">hold</div>
      <div style="height:3000px"></div><script>seen = []; onmousedown = (event) => { seen.push(event.button) }; oncontextmenu = () => false</script>`);
    for (const button of ['left', 'right', 'middle'] as const) await pane.click('#hold', { button });
    await pane.sees('seen', [0, 2, 1]);
    await pane.click('#word', { count: 2, along: 0.01 });
    await pane.sees('String(getSelection()).trim()', 'anchor');
    await page.mouse.move(...(await pane.pointAt('#help')));
    await waitForText(page, 'Some help', '[role="tooltip"]');
    expect(await page.$eval('[data-stage]', (stage) => getComputedStyle(stage).cursor)).toBe('help');
    await page.mouse.move(...(await pane.pointAt('#cargo')));
    await page.mouse.down();
    const [x, y] = await pane.pointAt('#hold');
    await page.mouse.move(x, y, { steps: 8 });
    await page.mouse.up();
    await pane.sees('hold.textContent', 'crate');
    await page.mouse.wheel({ deltaY: 400 });
    await pane.sees('scrollY > 0');
  });

  test("typing, an input method, and the user's own clipboard", async () => {
    await show(
      `<textarea id=field></textarea><button id=copy onclick="navigator.clipboard.writeText('by script')">Copy</button>`,
    );
    await pane.click('#field');
    await page.keyboard.type('Ahoy ß!x');
    await page.keyboard.press('Backspace');
    const cdp = await page.createCDPSession();
    await cdp.send('Input.imeSetComposition', { text: 'に', selectionStart: 1, selectionEnd: 1 });
    await pane.sees('field.value', 'Ahoy ß!に');
    await cdp.send('Input.insertText', { text: '日本' });
    await pane.sees('field.value', 'Ahoy ß!日本');
    const clipboardHolds = (text: string) =>
      until(async () => (await page.evaluate(() => navigator.clipboard.readText())) === text);
    await press(page, 'Control+KeyA');
    await press(page, 'Control+KeyX');
    await clipboardHolds('Ahoy ß!日本');
    await page.evaluate(() => navigator.clipboard.writeText('from\nthe user'));
    await press(page, 'Control+KeyV');
    await pane.sees('field.value', 'from\nthe user');
    await pane.click('#copy');
    await clipboardHolds('by script');
  });

  test('a dead key puts its accent on the next letter, once', async () => {
    await show('<input id=field>');
    await pane.click('#field');
    const cdp = await page.createCDPSession();
    const key = async (name: string, code: string, windowsVirtualKeyCode: number, text?: string) => {
      const event = { key: name, code, windowsVirtualKeyCode };
      await cdp.send('Input.dispatchKeyEvent', { ...event, type: text ? 'keyDown' : 'rawKeyDown', text });
      await cdp.send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' });
    };
    // Windows gives the second key the finished letter.
    await key('Dead', 'BracketLeft', 221);
    await key('ê', 'KeyE', 69, 'ê');
    // macOS and Linux compose it.
    await key('Dead', 'KeyU', 229);
    await cdp.send('Input.imeSetComposition', { text: '¨', selectionStart: 1, selectionEnd: 1 });
    await pane.sees('field.value', 'ê¨');
    await key('ü', 'KeyU', 229);
    await cdp.send('Input.insertText', { text: 'ü' });
    await pane.sees('field.value', 'êü');
  });

  test('a file that is dropped on the page reaches the element under it', async () => {
    await show(`<p style="margin:200px" ondragover="return false"
      ondrop="const [file] = event.dataTransfer.files; file.text().then((text) => { got = [file.name, text] }); return false">Drop</p>`);
    const [x, y] = await pane.pointAt('p');
    const files = [join(scratchFolder({ 'été 2.txt': 'dropped' }), 'été 2.txt')];
    const cdp = await page.createCDPSession();
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await cdp.send('Input.dispatchDragEvent', { type, x, y, data: { items: [], files, dragOperationsMask: 1 } });
    await pane.sees('got', ['été 2.txt', 'dropped']);
  });

  test('on a phone, the mouse is a finger', async () => {
    await show(
      '<p style="height:500px"></p><button id=tap onpointerdown="kind = event.pointerType" onclick="this.textContent = kind" style="margin-left:500px;font-size:40px">Tap</button>',
    );
    await click(page, 'button', 'Devices and throttling');
    await (await page.waitForSelector('select[aria-label="Device"]'))!.select('pixel-8');
    await pane.sees('[screen.width, /Android/.test(navigator.userAgent)]', [412, true]);
    await page.waitForSelector('[data-stage] canvas[width="412"]');
    await pane.click('#tap');
    await pane.sees('tap.textContent', 'touch');
    await click(page, 'button', 'Stop emulating');
    await pane.sees('devicePixelRatio', 2);
  });
});

describe('what the picture leaves out', () => {
  test('select popups, pickers, datalists, validation messages and the context menu', async () => {
    await show(`<select id=sail onchange="changed = this.value"><option>Main<optgroup label=Fore><option>Jib<option disabled>Storm<option>Genoa</select>
      <input id=day type=date value=2027-01-02 style="width:200px"><input id=port list=ports><datalist id=ports><option>Leith<option>Lisbon</datalist>
      <form><input required><button id=send>Send</button></form><a id=link href=/elsewhere>link</a>`);
    await pane.click('#sail');
    await click(page, 'option', 'Jib');
    await pane.sees('changed', 'Jib');
    await page.keyboard.press('Space');
    await page.waitForSelector('[role="listbox"][aria-label="Options"]');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await pane.sees('changed', 'Genoa');

    await pane.click('#port');
    await page.keyboard.type('lis');
    await page.waitForFunction(() => document.querySelector('[aria-label="Suggestions"]')?.textContent === 'Lisbon');
    await click(page, 'option', 'Lisbon');
    await pane.sees('port.value', 'Lisbon');

    await pane.click('#day', { along: 0.95 });
    await page.locator('input[aria-label="Date"]').fill('2027-03-04');
    await pane.sees('day.value', '2027-03-04');
    await click(page, 'button', 'Done');

    await pane.click('#send');
    await waitForText(page, 'fill', '[role="alert"]');
    await pane.click('#link', { button: 'right' });
    await click(page, 'menuitem', 'Copy link address');
    await until(async () => (await page.evaluate(() => navigator.clipboard.readText())) === `${site.origin}/elsewhere`);
  });

  test('the colour picker', async () => {
    await show('<input id=paint type=color value=#112233 onchange="changed = this.value">');
    await pane.click('#paint');
    await page.waitForSelector('input[aria-label="Colour"][value="#112233"]');
    await page.locator('input[aria-label="Colour"]').fill('#ff8800');
    await pane.sees('changed', '#ff8800');
    await page.$eval('input[aria-label="Colour"]', (field) => field.form!.requestSubmit());
    await hasFocus('Web page');
  });

  test('a hung page gets a banner, which ends its script', async () => {
    await show('<button onclick="for (;;);">Hang</button>');
    await pane.click('button');
    await waitForText(page, 'This page is not responding.');
    await click(page, 'button', 'End its script');
    await page.waitForFunction(() => !document.body.textContent!.includes('not responding'));
    await pane.sees('document.body.textContent', 'Hang');
  });

  test('a select in a cross-origin frame opens at its place', async () => {
    const inner = (await startSite('localhost')).at(
      '<body style="margin:0"><select style="width:100%;height:40px" onchange="parent.postMessage(this.value, `*`)"><option>Port<option>Starboard</select>',
    );
    await show(
      `<iframe src=${inner} style="margin:120px;height:40px;border:0"></iframe><script>onmessage = ({ data }) => { side = data }</script>`,
    );
    const [x, y] = await pane.pointAt('iframe', 0);
    const list = await until(async () => {
      await pane.click('iframe');
      return page.waitForSelector('[role="listbox"][aria-label="Options"]', { timeout: 2000 });
    });
    const box = (await list.boundingBox())!;
    expect([Math.abs(box.x - x) < 5, Math.abs(box.y - y - 24) < 5]).toEqual([true, true]);
    await click(page, 'option', 'Starboard');
    await pane.sees('side', 'Starboard');
  });

  test('prompt, beforeunload and HTTP authentication', async () => {
    await show(
      `<button id=ask onclick="named = prompt('Name the boat', 'Old'); onbeforeunload = () => true">Ask</button>`,
    );
    await pane.click('#ask');
    await hasFocus('Your answer');
    await page.keyboard.type('Petrel\n');
    await pane.sees('named', 'Petrel');
    const guarded = site.at((response, { headers: { authorization } }) =>
      authorization
        ? response.end(`<body>${atob(authorization.slice(6))}`)
        : response.writeHead(401, { 'www-authenticate': 'Basic realm="deck"' }).end(),
    );
    await berth.call('tab_navigate', { tabId: pane.tabId, url: guarded });
    await click(page, 'button', 'Leave');
    await page.locator('input[name="username"]').fill('skipper');
    await page.locator('input[name="password"]').fill('knots');
    await click(page, 'button', 'Sign in');
    await pane.sees('document.body.textContent', 'skipper:knots');
  });

  test("files go up from the project or the user's machine, and come down to either", async () => {
    const file = site.at((response) =>
      response.writeHead(200, { 'content-disposition': 'attachment; filename=log.csv' }).end('a,b'),
    );
    await show(
      `<input id=up type=file onchange="this.files[0].text().then((text) => { got = [this.files[0].name, text] })"><a id=down href=${file}>down</a>`,
    );
    await pane.click('#up');
    await page.locator('[role="alertdialog"] ::-p-text(notes.txt)').click();
    await click(page, 'button', 'Choose');
    await pane.sees('got', ['notes.txt', 'from the project']);
    await pane.click('#up');
    const local = await page.waitForSelector('[role="alertdialog"] input[type="file"]');
    await local!.uploadFile(join(scratchFolder({ 'été 1.txt': 'from the laptop' }), 'été 1.txt'));
    await pane.sees('got', ['été 1.txt', 'from the laptop']);

    await pane.click('#down');
    await click(page, 'button', 'Save to project…');
    await click(page, 'button', 'Save');
    await until(() => readFileSync(join(project.path, 'log.csv'), 'utf8') === 'a,b');
    const downloadPath = scratchFolder();
    const cdp = await page.browser().target().createCDPSession();
    await cdp.send('Browser.setDownloadBehavior', {
      behavior: 'allow',
      downloadPath,
      browserContextId: page.browserContext().id,
    });
    await click(page, 'button', 'Save locally');
    await until(() => readdirSync(downloadPath).includes('log.csv'));
    await click(page, 'button', 'Dismiss');
  });

  test('a clicked popup becomes a tab that can answer its opener; any other is blocked with a notice', async () => {
    const popup = site.at(
      `<script>document.title = 'Consent'; onclick = () => { opener.postMessage('granted'); close() }</script><h1>Allow</h1>`,
    );
    await show(
      `<button id=login onclick="window.open('${popup}', '', 'width=400')">Log in</button><script>onmessage = ({ data }) => { answer = data }</script>`,
    );
    await pane.click('#login');
    await waitForText(page, 'Consent', '[role="tab"][aria-selected="true"]');
    await new BrowserPane(berth, page, (await berth.call('tab_list', {})).tabs[1]!.tabId).click('h1');
    await pane.sees('answer', 'granted');
    await until(async () => (await berth.call('tab_list', {})).tabs.length === 1);
    await show(`<script>window.open('${popup}')</script>`);
    await waitForText(page, 'Blocked a popup');
    expect((await berth.call('tab_list', {})).tabs).toHaveLength(1);
  });
});

describe('for web developers', () => {
  test('an element is picked, and steps are recorded and saved as a test', async () => {
    await show(
      '<link rel=icon href="data:image/gif;base64,R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs="><button class=buy>Buy</button>',
    );
    await page.waitForSelector('[role="tab"] img[src^="data:image/gif"]');
    await click(page, 'button', 'Pick an element');
    await waitForText(page, 'Click an element');
    await pane.click('.buy');
    await waitForText(page, 'button.buy', '[aria-label="Picked element"]');
    await runFromPalette(page, 'Record a test');
    await waitForText(page, 'Recording: 1 step');
    await pane.click('.buy');
    await waitForText(page, 'Recording: 2 steps');
    expect(await seriousFindings(page)).toEqual([]);
    await click(page, 'button', 'Stop and export');
    await click(page, 'button', 'Save to project…');
    await click(page, 'button', 'Save');
    await until(() => readFileSync(join(project.path, 'tests/recorded.spec.mjs'), 'utf8').includes('name: "Buy"'));
    await waitForText(page, 'recorded.spec.mjs', '[role="tab"][aria-selected="true"]');
    await press(page, 'Alt+KeyW');
    await page.waitForSelector('[role="tab"][aria-label="recorded.spec.mjs"]', { hidden: true });
  });

  test('DevTools stream in a pane of their own, while the page goes on streaming', async () => {
    await show(`<style>html{background:blue}</style><script>
      const timer = setInterval(() => { const at = Date.now(); debugger; if (Date.now() - at > 100) { clearInterval(timer); fetch('/resumed') } }, 500)</script>`);
    await pane.click('html');
    await press(page, 'Control+Alt+KeyI');
    await hasFocus('DevTools');
    // Only an attached debugger stops at that statement, and only their shortcut resumes it.
    await until(async () => {
      await press(page, 'Control+Backslash');
      return site.asked.includes('/resumed');
    });
    await until(async () => (await colours()).length === 2 && (await colours()).includes('001'));
    await press(page, 'Alt+KeyW');
    await until(async () => (await colours()).length === 1);
  });

  test('an error shows on the badge, its request in the drawer, and its frame opens the editor', async () => {
    const map = btoa(JSON.stringify({ version: 3, sources: ['webpack://app/./src/app.js'], mappings: 'AAEA' }));
    const script = site.at((response) =>
      response
        .setHeader('content-type', 'text/javascript')
        .end(`throw new Error("Boom");\n//# sourceMappingURL=data:application/json;base64,${map}`),
    );
    await show(`<script src=${script}></script>`);
    await click(page, 'button', 'Console, 1 error');
    await click(page, 'radio', 'Network');
    await page.locator(`[aria-label="Requests"] ::-p-text(${new URL(script).pathname})`).click();
    await waitForText(page, 'sourceMappingURL', '[aria-label="Request details"]');
    await click(page, 'radio', 'Console');
    await waitForText(page, 'Uncaught Error: Boom');
    await page.locator(`[aria-label="Console messages"] [data-tip="${script}"]`).click();
    await waitForText(page, 'app.js', '[role="tab"]');
    await waitForText(page, 'Ln 3');
  });
});

test('a pinned tab outlives its pane, and returns from the sidebar', async () => {
  const paneTab = '[role="tab"][aria-label="Test"]';
  await chooseFromContextMenu(page, paneTab, 'Pin to sidebar');
  await until(async () => (await berth.call('tab_list', {})).tabs[0]?.pinned);
  await page.locator(paneTab).click({ button: 'middle' });
  await page.waitForSelector(paneTab, { hidden: true });
  await runFromPalette(page, 'Browser tabs');
  await page.locator('[data-rows] [data-row] ::-p-text(Test)').click();
  await page.waitForSelector('[data-stage]:not([hidden])');
  expect((await berth.call('tab_list', {})).tabs).toMatchObject([{ tabId: pane.tabId }]);
});
