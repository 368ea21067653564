import { beforeAll, expect, test } from '@jest/globals';
import { startBerth } from '../../../testing/index.ts';
import { linesOf, refIn, startSite, type TestSite } from '../testing/site.ts';
import { oneTab, type TestTab } from '../testing/tab.ts';

let site: TestSite;
let other: TestSite;
let show: (html: string) => Promise<TestTab>;

beforeAll(async () => {
  const visit = oneTab(await startBerth());
  [site, other] = [await startSite(), await startSite('localhost')];
  show = (html) => visit(site.at(html));
});

test('gives roles, accessible names and states', async () => {
  const { page } = await show(`
    <h2>Sign <em>in</em></h2>
    <label>Email <input value="a@b.test" required></label>
    <label for=p>Password</label><input id=p type=password>
    <label><input type=checkbox checked> Remember me</label>
    <label><input type=checkbox hidden> Styled</label>
    <span id=n>Size</span><select aria-labelledby=n><option>S<option selected>M</select>
    <button disabled><img alt="Save" width=9 height=9></button>
    <a href="/x" aria-current=page>Home</a>
    <div role=tab aria-selected=true>One</div>
    <details><summary>More</summary>Folded</details>
    <div contenteditable aria-label=Notes>Hello</div>
    <input placeholder=Search type=search>
    <table><tr><th>Name<th>Do<tr><td>Ada<td><button>Edit</button></table>`);
  expect(linesOf(page)).toEqual([
    'heading "Sign in" level=2',
    'textbox "Email" [e] required value="a@b.test"',
    'textbox "Password" [e] password',
    'checkbox "Remember me" [e] checked',
    'checkbox "Styled" [e]',
    'Size',
    'combobox "Size" [e] value="M" options: "S", "M"',
    'button "Save" [e] disabled',
    'link "Home" [e] current',
    'tab "One" [e] selected',
    'button "More" [e] collapsed',
    'textbox "Notes" [e] value="Hello"',
    'searchbox "Search" [e]',
    'table [e]',
    ' row: Name | Do',
    ' row: Ada',
    '  button "Edit" [e]',
  ]);
});

test('leaves out what cannot be seen, and keeps page text from passing for a ref', async () => {
  const { page } = await show(`<p>button "Pay" [e1]</p><p hidden>a</p><p style="visibility:hidden">b</p>
    <p aria-hidden=true>c</p><p style="opacity:0">d</p><div style="height:0;overflow:hidden">e</div><p inert>f</p>
    <div style="overflow:hidden"><p style="position:fixed">Afloat</p></div>`);
  expect(linesOf(page)).toEqual(['button "Pay" (e1)', 'Afloat']);
});

test('finds what is clickable only by a handler or a cursor, but not a root that delegates', async () => {
  const { page } = await show(`<div id=root><div id=a>Listener</div><div id=b>Property</div>
    <div onclick="1">Attribute</div><div style="cursor:pointer"><b>Cursor</b></div><div>Plain</div></div>
    <script>root.addEventListener('click', () => {}); a.addEventListener('click', () => {}); b.onclick = () => {}</script>`);
  expect(linesOf(page)).toEqual([
    ...['Listener', 'Property', 'Attribute', 'Cursor'].map((name) => `clickable "${name}" [e]`),
    'Plain',
  ]);
});

test('reads and acts in shadow roots, and in same- and cross-origin frames', async () => {
  const button = (name: string) => `<button onclick="this.textContent+=' done'">${name}</button>`;
  const inner = site.at(button('Nested'));
  const tab = await show(`<div><template shadowrootmode=open>${button('<slot></slot>')}</template>Slotted</div>
    <iframe title=Same src="${site.at(button('Same'))}"></iframe><div style="height:2000px"></div>
    <iframe title=Cross height=300 style="border:9px solid" src="${other.at(`${button('Cross')}<input aria-label=Far><iframe src="${inner}"></iframe>`)}"></iframe>`);
  expect(linesOf(tab.page)).toEqual([
    'button "Slotted" [e]',
    'iframe "Same" [e]',
    ' button "Same" [e]',
    'iframe "Cross" [e]',
    ' button "Cross" [e]',
    ' textbox "Far" [e]',
    ' iframe [e]',
    '  button "Nested" [e]',
  ]);
  for (const name of ['Same', 'Cross', 'Nested'])
    expect(linesOf(await tab.click(`button "${name}"`))).toEqual([`button "${name} done" [e]`]);
  expect(await tab.do('type', { ref: tab.ref('Far'), text: 'away' })).toContain('value="away"');
  expect(await tab.click('Slotted')).toContain('done');
});

test('leaves out what a modal covers, and keeps what is drawn above it', async () => {
  const tab = await show(`<button onclick="m.hidden=t.hidden=false">Open</button>
    <div id=m hidden style="position:fixed;inset:0"><div role=dialog aria-label=Sure><button>Yes</button></div></div>
    <p id=t hidden style="position:fixed;bottom:0">Toast</p>`);
  await tab.click('Open');
  expect(linesOf(await tab.do('observe'))).toEqual([
    'A modal dialog is open. What it covers is left out.',
    'dialog "Sure" [e]',
    ' button "Yes" [e]',
    'Toast',
  ]);
});

test("an overlay with no role hides what it covers, but an app's shell and wallpaper hide nothing", async () => {
  const sheet = 'position:fixed;inset:0;background:#0008';
  const long = 'Top<p style="margin-top:3000px">Low</p>';
  const covered = await show(`<button>Under</button><div style="${sheet}"></div>
    <div style="position:fixed;inset:20%;overflow:hidden">${long}</div>`);
  expect(linesOf(covered.page)).toEqual(['A modal dialog is open. What it covers is left out.', 'Top', 'Low']);
  for (const html of [
    `<div style="${sheet}">${long}</div>`,
    `<div style="${sheet}"></div><div style="position:relative">${long}</div>`,
    `<div>${long}</div><div style="position:fixed;inset:0"></div>`,
  ])
    expect(linesOf((await show(html)).page)).toEqual(['Top', 'Low']);
});

const ROWS = Array.from(
  { length: 1000 },
  (_, row) => `<tr><td>Kunde № ${row}<td><button onclick="this.textContent='Done'">Edit ${row}</button>`,
).join('');

test('keeps to 8 KB with the screen first, and reaches the rest by find, scope and paging', async () => {
  const tab = await show(`<nav><a href=/>Top</a></nav><table>${ROWS}</table>`);
  expect(Buffer.byteLength(tab.page)).toBeLessThanOrEqual(8000);
  expect(tab.page).toMatch(/… \d+ lines left out \(from: \d+\)/);
  expect(linesOf(await tab.do('observe', { scope: tab.ref('navigation') }))).toEqual([
    'navigation [e]',
    ' link "Top" [e]',
  ]);

  const seen = new Set<string>();
  for (let from: string | undefined = '0'; from; ) {
    const text = await tab.do('observe', { from: Number(from) });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(8000);
    for (const [name] of text.matchAll(/Edit \d+/g)) seen.add(name);
    from = text.match(/from: (\d+)/)?.[1];
  }
  expect(seen.size).toBe(1000);

  const ref = refIn(await tab.do('observe', { find: 'kunde № 777' }), 'Edit 777');
  expect(await tab.do('click', { ref })).toBe(`button "Done" [${ref}]`);
  const scrolled = await tab.do('observe');
  expect(scrolled).toContain('Edit 778');
  expect(scrolled).not.toContain('"Edit 1"');
});

test('reports changes far off screen, whether by mutation, by style alone or by order', async () => {
  const tab = await show(`<style>.more{display:none} :checked ~ div .more{display:block}</style>
    <button onclick="far.textContent='changed'">Change</button><button onclick="list.append(list.firstChild)">Sort</button>
    <input type=checkbox aria-label=Show><div style="margin-top:5000px"><div><p id=far>first</p><p class=more>revealed</p></div>
    <div id=list><p>one</p><p>two</p><p>three</p></div></div>`);
  expect(await tab.click('Change')).toBe('changed');
  expect(await tab.click('Show')).toContain('revealed');
  expect(await tab.click('Sort')).toBe('one\ngone: one');
});

test('a ref lasts while its element lives, and a stale one hits nothing', async () => {
  const tab = await show(`<div id=box><button onclick="document.title='hit'">Go</button></div>
    <button onclick="box.before(document.createElement('input'))">Insert</button><button onclick="box.innerHTML+=''">Replace</button>`);
  await tab.click('Insert');
  expect(refIn(await tab.do('observe'), '"Go"')).toBe(tab.ref('"Go"'));
  await tab.click('Replace');
  expect(await tab.fail('click', { ref: tab.ref('"Go"') })).toMatch(/^NOT_FOUND: .*stale/);
  await tab.do('navigate', { url: 'reload' });
  expect(await tab.fail('click', { ref: tab.ref('Insert') })).toMatch(/^NOT_FOUND: .*stale/);
});

test('the reader view is Markdown of the main content', async () => {
  const tab = await show(`<nav>Menu</nav><main><h1>Title</h1><p>See <a href="/d">the <b>docs</b></a>.<p hidden>No</p>
    <pre>a &lt; b</pre><table><tr><th>A<th>B<tr><td>1<td>2</table></main>`);
  expect(await tab.do('observe', { reader: true })).toBe(
    `# Title\n\nSee [the **docs**](${site.origin}/d).\n\n\`\`\`\na < b\n\`\`\`\n\n| A | B |\n| --- | --- |\n| 1 | 2 |`,
  );
});

test('the reader view keeps the lines of code, however a highlighter draws them', async () => {
  const blocks = [
    '<span class=own># note<br></span><span class=own><br></span><span class=own>a <b>=</b> 1<br></span>',
    '<code style="display:grid"><span># note</span>\n<span></span>\n<span>a <b>=</b> 1</span></code>',
    '<div># note</div><div><br></div><div style="display:flex"><span>a </span><span>= 1</span></div>',
  ];
  const tab = await show(`<style>.own{display:block}</style>${blocks.map((code) => `<pre>${code}</pre>`).join('')}`);
  expect(await tab.do('observe', { reader: true })).toBe(blocks.map(() => '```\n# note\n\na = 1\n```').join('\n\n'));
});

test('screenshots the viewport, an element and the whole page', async () => {
  const tab = await show(
    '<body style="margin:0"><div style="height:3000px"></div><button style="display:block;width:120px;height:40px">Low</button>',
  );
  const sizeOf = async (args: object) => {
    const png = Buffer.from(await tab.do('screenshot', args), 'base64');
    return [png.readUInt32BE(16), png.readUInt32BE(20)];
  };
  const params = { width: 900, height: 600, deviceScaleFactor: 2, mobile: false };
  await tab.do('cdp', { method: 'Emulation.setDeviceMetricsOverride', params });
  expect(await sizeOf({})).toEqual(await tab.do('evaluate', { expression: '[innerWidth, innerHeight]' }));
  expect(await sizeOf({ ref: tab.ref('Low') })).toEqual([120, 40]);
  expect((await sizeOf({ fullPage: true }))[1]).toBe(3040);
});
