import type { ServerResponse } from 'node:http';
import { beforeAll, expect, test } from '@jest/globals';
import { startBerth, type TestBerth, until } from '../../../testing/index.ts';
import { linesOf, refIn, startSite, type TestSite } from '../testing/site.ts';
import { oneTab, type TestTab } from '../testing/tab.ts';

let berth: TestBerth;
let site: TestSite;
let projectId: string;
let show: (html: string) => Promise<TestTab>;

beforeAll(async () => {
  berth = await startBerth();
  ({ projectId } = await berth.openProject({ 'docs/résumé 1.txt': 'my life' }));
  site = await startSite();
  const visit = oneTab(berth);
  show = (html) => visit(site.at(`${html}<p id=out></p><script>say = (text) => out.append(text + ' ')</script>`));
});

test('clicks, double-clicks, right-clicks, hovers and clicks at a point, with trusted events', async () => {
  const tab = await show(`<style>ul{display:none} button:hover + ul{display:block}</style>
    <button onclick="say(event.isTrusted + ':' + event.shiftKey)" ondblclick="say('twice')" oncontextmenu="say('menu');return false">Go</button>
    <button>Tip</button><ul><li>Hovered</ul>
    <canvas style="position:fixed;left:300px;top:300px" onclick="say(event.offsetX + ',' + event.offsetY)"></canvas>`);
  expect(await tab.do('click', { ref: tab.ref('Go'), modifier: 'Shift' })).toBe('true:true');
  expect(await tab.do('click', { ref: tab.ref('Go'), double: true })).toContain('twice');
  expect(await tab.do('click', { ref: tab.ref('Go'), button: 'right' })).toContain('menu');
  expect(await tab.do('click', { x: 310, y: 320 })).toContain('10,20');
  expect(await tab.do('hover', { ref: tab.ref('Tip') })).toContain('Hovered');
  expect(await tab.fail('click', {})).toMatch(/^VALIDATION_ERROR/);
});

test('types, replaces, appends, clears and submits', async () => {
  const tab = await show(`<form onsubmit="say('sent');return false"><input aria-label=Name value=old></form>
    <input aria-label=Keys onkeydown="say(event.key)"><textarea aria-label=Long></textarea><div contenteditable aria-label=Rich><b>x</b></div>`);
  const type = (name: string, text: string, more = {}) => tab.do('type', { ref: tab.ref(name), text, ...more });
  expect(linesOf(await type('Name', 'Zoë 😀'))).toEqual(['textbox "Name" [e] value="Zoë 😀"']);
  expect(await type('Name', '!', { append: true })).toContain('value="Zoë 😀!"');
  expect(linesOf(await type('Name', '', { submit: true }))).toEqual(['textbox "Name" [e]', 'sent']);
  expect(await type('Keys', 'aB?')).toContain('sent a B ?');
  expect(await type('Long', 'one\ntwo')).toContain('value="one\\ntwo"');
  expect(await type('Rich', 'new')).toContain('value="new"');
  expect(await tab.do('press', { ref: tab.ref('Long'), keys: 'Control+a x Shift+y' })).toContain('value="xY"');
  expect(await tab.fail('press', { keys: 'Hyper+x' })).toMatch(/^VALIDATION_ERROR: .*not a key/);
});

test('fills many kinds of field at once, and none if one is wrong', async () => {
  const tab = await show(`<input aria-label=Name><input type=checkbox aria-label=Agree><input type=date aria-label=Day>
    <select aria-label=Size onchange="say(this.value)"><option>Small<option value=l>Large</select>`);
  const [name, agree, day, size] = ['Name', 'Agree', 'Day', 'Size'].map(tab.ref) as [string, string, string, string];
  expect(await tab.fail('fill', { fields: { [name]: 'lost', e0: 'x' } })).toMatch(/^NOT_FOUND/);
  expect(await tab.do('observe')).not.toContain('lost');
  expect(
    linesOf(await tab.do('fill', { fields: { [name]: 'Ada', [agree]: true, [day]: '2030-01-02', [size]: 'Large' } })),
  ).toEqual([
    'textbox "Name" [e] value="Ada"',
    'checkbox "Agree" [e] checked',
    'textbox "Day" [e] date value="2030-01-02"',
    'combobox "Size" [e] value="Large" options: "Small", "Large"',
    'l',
  ]);
  expect(await tab.do('check', { ref: agree })).toBe('Nothing changed.');
  expect(await tab.fail('select', { ref: size, option: 'Huge' })).toContain('It has "Small", "Large"');
  expect(await tab.fail('type', { ref: day, text: 'tomorrow' })).toContain('such as 2030-12-31');
});

test('selects in a scripted list', async () => {
  const tab =
    await show(`<div role=combobox aria-label=Fruit aria-expanded=false onclick="list.hidden=false;this.ariaExpanded=true">None</div>
    <div id=list role=listbox hidden onclick="say(event.target.textContent);this.hidden=true"><p role=option>Fig<p role=option>Pear</div>`);
  expect(await tab.do('select', { ref: tab.ref('Fruit'), option: 'pear' })).toMatch(/^Pear$/m);
});

test('leaves an option that is already among the chosen, and types into a text area that has suggestions', async () => {
  const tab = await show(`<textarea role=combobox aria-label=Note></textarea>
    <div role=listbox aria-label=Tags aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
    <p role=option aria-selected=true>Fig<p role=option aria-selected=false>Pear</div>`);
  await tab.do('select', { ref: tab.ref('Tags'), option: ['Fig', 'Pear'] });
  expect(await tab.do('observe')).toMatch(/"Fig" \S+ selected\n.*"Pear" \S+ selected/);
  expect(await tab.do('fill', { fields: { [tab.ref('Note')]: 'hello' } })).toContain('value="hello"');
});

test('selects in a virtual list whose roles are kept in a copy with no size', async () => {
  const tab = await show(`<input role=combobox aria-label=City readonly aria-controls=copy aria-expanded=true>
    <div><div id=copy role=listbox style="width:0;height:0;overflow:hidden"><div role=option>City 0</div></div>
    <div id=box style="height:100px;overflow:hidden" onclick="say('chose ' + event.target.textContent)"><div id=rows style="height:600px;box-sizing:border-box"></div></div></div>
    <script>(box.onscroll = () => {
      const first = Math.floor(box.scrollTop / 20);
      rows.style.paddingTop = first * 20 + 'px';
      rows.innerHTML = [0, 1, 2, 3, 4].map((row) => '<div aria-selected=false style="height:20px">City ' + (first + row) + '</div>').join('');
    })()</script>`);
  for (const option of ['City 22', 'City 1'])
    expect(await tab.do('select', { ref: tab.ref('combobox'), option })).toContain(`chose ${option}`);
  expect(await tab.fail('select', { ref: tab.ref('combobox'), option: 'Atlantis' })).toContain('"City 29"');
});

test('clicks a list whose value is drawn over its input on that value, and not on its label', async () => {
  const tab = await show(`<label for=city>City</label><div style="position:relative" onmousedown="say('opened')">
    <span><input id=city role=combobox readonly style="opacity:0"></span><b style="position:absolute;inset:0">Oslo</b></div>`);
  expect(await tab.click('combobox')).toContain('opened');
});

test('sets a switch that cancels the click on its input', async () => {
  const tab =
    await show(`<div onclick="this.firstChild.ariaChecked = true; return false"><input type=checkbox role=switch
    aria-label=Live aria-checked=false style="position:absolute;width:0;height:0;opacity:0">Drawn</div>`);
  expect(await tab.do('check', { ref: tab.ref('switch') })).toMatch(/switch "Live" \S+ checked/);
});

test('scrolls the page and an element', async () => {
  const tab =
    await show(`<div aria-label=List style="height:100px;overflow:auto" onscroll="out.textContent='at '+this.scrollTop"><p style="height:900px;margin:0">Tall</div>
    <div style="height:5000px"></div>`);
  expect(await tab.do('scroll', { ref: tab.ref('scrollable'), direction: 'down', pixels: 250 })).toContain('at 250');
  await tab.do('scroll', { pixels: 700 });
  expect(await tab.do('evaluate', { expression: 'scrollY' })).toBe(700);
});

test("drags, by the browser's drag and drop and by pointer events", async () => {
  const tab = await show(`<p draggable=true ondragstart="event.dataTransfer.setData('text','card')">Card</p>
    <button ondragover="return false" ondrop="say('dropped '+event.dataTransfer.getData('text'))">Lane</button>
    <p><button onpointerdown="held=true">Handle</button> <button onpointerup="say('moved '+held)">Slot</button>`);
  expect(await tab.do('drag', { ref: tab.ref('Card'), to: tab.ref('Lane') })).toContain('dropped card');
  expect(await tab.do('drag', { ref: tab.ref('Handle'), to: tab.ref('Slot') })).toContain('moved true');
});

test('uploads to a field, and through a button that asks for a file', async () => {
  const tab = await show(`<input type=file aria-label=Plain onchange="this.files[0].text().then(say)">
    <input id=f type=file hidden onchange="say(this.files[0].name)"><button onclick="f.click()">Attach</button>`);
  const upload = { projectId, paths: ['docs/résumé 1.txt'] };
  await tab.click('Plain');
  await until(async () => (await tab.do('observe')).includes('asks for a file'));
  expect(await tab.do('upload', { ref: tab.ref('Plain'), ...upload })).toMatch(/my life$/);
  expect(await tab.do('upload', { ref: tab.ref('Attach'), ...upload })).toContain('résumé 1.txt');
  expect(await tab.fail('upload', { ref: tab.ref('Plain'), projectId, paths: ['docs'] })).toContain('not a file');
});

test('reports a dialog, and answers it', async () => {
  const tab = await show(`<button onclick="say(prompt('Who?'))">Ask</button>`);
  expect(await tab.click('Ask')).toContain('dialog: prompt "Who?" is open');
  expect(await tab.fail('click', { ref: tab.ref('Ask') })).toMatch(/^CONFLICT: .*browser_dialog/s);
  expect(await tab.do('dialog', { accept: true, text: 'Ada' })).toBe('Ada');
});

test('waits for what the answer to a dialog starts, though no action opened it', async () => {
  const slow = site.at((response) => setTimeout(() => response.end('answer'), 150));
  const tab = await show('');
  const opening = site.at((response) => setTimeout(() => response.end(), 50));
  const ask = `confirm('Sure?') && fetch('${slow}').then((r) => r.text()).then(say)`;
  await tab.do('evaluate', { expression: `void fetch('${opening}', { keepalive: true }).then(() => ${ask})` });
  await until(async () => (await tab.do('observe')).includes('is open'));
  expect(await tab.do('dialog', { accept: true })).toBe('answer');
});

test('types into no field that a modal covers, in a frame either', async () => {
  const tab =
    await show(`<iframe srcdoc="<input aria-label=Framed>"></iframe><p style="height:2000px"></p><input aria-label=Far>
    <div id=veil hidden style="position:fixed;inset:0;background:#0008">Sign up</div>
    <div id=panel hidden style="position:fixed;top:20px;height:50px;overflow:auto"><p style="height:200px"></p><input aria-label=Mail></div>
    <dialog id=native aria-label=Terms></dialog>`);
  const type = (ref: string) => tab.fail('type', { ref, text: 'x' });
  await tab.do('evaluate', { expression: 'veil.hidden = panel.hidden = false' });
  for (const name of ['Far', 'Framed']) expect(await type(tab.ref(name))).toContain('covered by div#veil "Sign up"');
  await tab.do('evaluate', { expression: 'veil.hidden = true' });
  const mail = refIn(await tab.do('observe'), 'Mail');
  await tab.do('evaluate', { expression: 'veil.hidden = false' });
  expect(await type(mail)).toBe('ok');
  await tab.do('evaluate', { expression: 'native.showModal()' });
  expect(await type(mail)).toContain('covered by dialog "Terms"');
});

test("waits for the page's words, and not for the outline's", async () => {
  const tab = await show(`<p>Saved as <a href=/r>"Report"</a>, at last</p><input value="two  words">
    <select aria-label=Filter><option>All<option>Completed</select>`);
  const shows = async (text: string) => (await tab.fail('wait', { text, seconds: 0 })) === 'ok';
  for (const text of ['Saved as "Report", at last', 'two words', 'all', 'combobox "Filter"'])
    expect(await shows(text)).toBe(true);
  for (const text of ['Completed', 'link', 'value']) expect(await shows(text)).toBe(false);
});

test('names what covers a target, and waits for one that is about to be free', async () => {
  const tab = await show(
    `<button onclick="say('hit')">Under</button><div id=banner style="position:fixed;inset:0">We use cookies</div>`,
  );
  expect(await tab.fail('click', { ref: tab.ref('Under') })).toMatch(
    /^CONFLICT: .*covered by div#banner "We use cookies"/,
  );
  await tab.do('evaluate', { expression: 'void setTimeout(() => banner.remove(), 100)' });
  expect(await tab.click('Under')).toContain('hit');
});

test('waits until a moving target is still, but not for one that never is', async () => {
  const tab = await show(`<style>@keyframes slide { to { translate: 200px } }</style>
    <p><button id=b onclick="say(this.getAnimations().length)">Slides</button><p><button style="animation:slide 60s infinite" onclick="say('hit')">Drifts</button>`);
  await tab.do('evaluate', { expression: 'b.style.animation = "slide .5s"' });
  expect(await tab.click('Slides')).toBe('0');
  expect(await tab.click('Drifts')).toBe('0 hit');
});

test('a server that never answers, or is not there, leaves the tab usable', async () => {
  const tab = await show('<p>Here</p>');
  const stuck = await berth.attempt(
    'browser_navigate',
    { tabId: tab.tabId, url: site.at(() => {}) },
    { timeoutMs: 500 },
  );
  expect(stuck).toMatchObject({ error: { code: 'TIMEOUT' } });
  expect(await tab.do('observe')).toContain('Here');
  const url = site.at((response) => response.destroy());
  expect(await tab.fail('navigate', { url })).toMatch(/^TOOL_FAILED: .*Is its server running/);
  expect(await tab.do('navigate', { url: 'back' })).toContain('Here');
});

test('a click never lands on an element that slips under the pointer', async () => {
  const tab = await show(`<button onpointerover="trap.hidden=false" onclick="say('right')">Aim</button>
    <button id=trap hidden style="position:fixed;inset:0;width:100%;height:100%" onpointerdown="say('wrong')" onclick="say('wrong')">Trap</button>`);
  await tab.do('click', { x: 600, y: 400 });
  expect(await tab.fail('click', { ref: tab.ref('Aim') })).toContain('covered by button "Trap"');
  expect(await tab.do('observe')).not.toContain('wrong');
});

test('waits for the timers, requests, code and transitions that an action starts', async () => {
  const slow = site.at((response) => setTimeout(() => response.end('answer'), 150));
  const code = site.at((response) =>
    setTimeout(() => response.setHeader('content-type', 'text/javascript').end('say("lazy")'), 100),
  );
  const tab =
    await show(`<button onclick="setTimeout(() => fetch('${slow}').then((r) => r.text()).then((t) => setTimeout(say, 50, t)), 100)">Chain</button>
    <button onclick="x = new XMLHttpRequest; x.onload = () => say('xhr'); x.open('GET', '${slow}'); x.send()">Old</button>
    <button onclick="import('${code}')">Import</button><button onclick="requestAnimationFrame(() => requestAnimationFrame(() => say('drawn')))">Frame</button>
    <button onclick="toast.style.opacity=0">Fade</button><p id=toast style="transition:opacity .2s" ontransitionend="this.remove()">Toast</p>`);
  expect(await tab.click('Chain')).toBe('answer');
  expect(await tab.click('Old')).toContain('xhr');
  expect(await tab.click('Import')).toContain('lazy');
  expect(await tab.click('Frame')).toContain('drawn');
  expect(await tab.click('Fade')).toBe('gone: Toast');
});

test('waits for several requests to one address, streams, intervals and the services of the browser', async () => {
  const api = site.at((response, { url }) => setTimeout(() => response.end('1'), url!.endsWith('3') ? 100 : 0));
  const stream = site.at((response) => {
    response.setHeader('x-content-type-options', 'nosniff').write(' ');
    setTimeout(() => response.end('late'), 50);
  });
  const scripts = {
    together: `await Promise.all([0, 1, 2, 3].map((page) => fetch('${api}?' + page)))`,
    chained: `for (const page of [0, 1, 2, 3]) await fetch('${api}?' + page)`,
    read: `const reader = (await fetch('${stream}')).body.getReader(); while (!(await reader.read()).done);`,
    iterated: `for await (const _ of (await fetch('${stream}')).body);`,
    ticked:
      'let n = 0; await new Promise((done) => { const h = setInterval(() => ++n === 3 && done(clearInterval(h)), 30) })',
    posted: 'await scheduler.postTask(() => {}, { delay: 20 })',
  };
  const buttons = Object.entries(scripts).map(
    ([name, script]) => `<button onclick="(async () => { ${script}; say('${name}') })()">${name}</button>`,
  );
  const tab = await show(buttons.join(''));
  for (const name of Object.keys(scripts)) expect(await tab.click(name)).toContain(name);
});

test('refuses words for a number field, and leaves its value', async () => {
  const tab = await show('<input type=number aria-label=Count value=5>');
  expect(await tab.fail('type', { ref: tab.ref('Count'), text: 'six' })).toContain('takes only a number');
  expect(await tab.do('observe')).toContain('value="5"');
});

test('does not wait for what the page does anyway, and says what is still pending', async () => {
  const held: ServerResponse[] = [];
  const never = site.at((response) => held.push(response));
  const tab = await show(
    `<button onclick="say('quick')">Quick</button><button onclick="fetch('${never}').then(() => say('late'))">Slow</button>`,
  );
  const polls = `setInterval(() => fetch('${site.at(() => {})}', { signal: AbortSignal.timeout(20) }).catch(() => {}), 10);
    (function draw() { requestAnimationFrame(draw) })(); (async () => { for (;;) await new Promise((r) => setTimeout(r, 5)) })(); 0`;
  await tab.do('evaluate', { expression: polls });
  expect(await tab.click('Quick')).toBe('quick');
  const steps = ['Slow', 'Quick'].map((name) => ({ do: name === 'Slow' ? 'click' : 'hover', ref: tab.ref(name) }));
  expect(await tab.do('batch', { steps })).toContain(`still pending: GET ${never}`);
  (await until(() => held[0])).end();
  expect(await tab.do('wait', { text: 'late' })).toContain('quick late');
  expect(await tab.fail('wait', { gone: 'late', seconds: 0 })).toMatch(/^TIMEOUT/);
  expect(await tab.do('wait', { condition: 'out.textContent' })).toBe('Nothing changed.');
});

test('gives the new page after a navigation, and goes back and forward', async () => {
  const tab = await show(
    `<form action="${site.at('<h1>Second</h1>')}"><button>Next</button></form><a href="#here">Jump</a>`,
  );
  expect(await tab.click('Jump')).toMatch(/^page .*#here$/);
  expect(linesOf(await tab.click('Next'))).toEqual(['heading "Second" level=1']);
  const ref = refIn(await tab.do('navigate', { url: 'back' }), 'Jump');
  expect(await tab.fail('click', { ref })).toBe('ok');
  expect(await tab.do('navigate', { url: 'forward' })).toContain('Second');
  expect(await tab.fail('navigate', { url: 'forward' })).toMatch(/^CONFLICT/);
});

test('reports new console errors, failed requests, downloads and tabs, each once', async () => {
  const tab = await show(`<button onclick="console.error('boom');fetch('/missing')">Break</button><button>Idle</button>
    <a href="${site.at('x')}" download=report.txt>Get</a><a href="${site.at('Popup')}" target=_blank>Pop</a>`);
  expect(await tab.click('Break')).toMatch(/^console error: boom.*\nfailed: #\d+ GET .*\/missing 404$/);
  expect(await tab.click('Idle')).toBe('Nothing changed.');
  expect(await tab.click('Get')).toBe('download: report.txt');
  const tabId = (await tab.click('Pop')).match(/new tab: (\S+)/)![1]!;
  expect((await berth.call('browser_wait', { tabId, text: 'Popup' })).observation).toContain('Popup');
  expect(await tab.do('console', { find: 'boom' })).toMatch(/^error: boom/);
});

test('runs a batch with one result, checks it first, and names the step that fails', async () => {
  const tab = await show(`<input id=n aria-label=Name><button onclick="say('hi ' + n.value)">Greet</button>`);
  const steps = [
    { do: 'type', ref: tab.ref('Name'), text: 'Ada' },
    { do: 'click', ref: tab.ref('Greet') },
  ];
  expect(await tab.fail('batch', { steps: [...steps, { do: 'type' }] })).toMatch(/^VALIDATION_ERROR: Step 3/);
  expect(linesOf(await tab.do('batch', { steps }))).toEqual(['textbox "Name" [e] value="Ada"', 'hi Ada']);
  expect(await tab.fail('batch', { steps: [steps[1], { do: 'click', ref: 'e0' }] })).toMatch(/^NOT_FOUND: Step 2 of 2/);
});

test("evaluates in the page's world, and sends raw commands for the owner", async () => {
  const tab = await show('<script>answer = 42</script>');
  expect(await tab.do('evaluate', { expression: 'Promise.resolve({ answer })' })).toEqual({ answer: 42 });
  for (const start of [1, 2]) {
    const expression = `const x = await ${start}; [x, new Date(0), new Set([3]), new DOMPoint(4), out]`;
    const value = [start, '1970-01-01T00:00:00.000Z', [3], { x: 4, y: 0, z: 0, w: 1 }, '<p id="out"></p>'];
    expect(await tab.do('evaluate', { expression })).toEqual(value);
  }
  expect(await tab.fail('evaluate', { expression: 'window' })).toContain('no cycles');
  expect(await tab.fail('evaluate', { expression: 'nope()' })).toContain('nope is not defined');
  const { result } = await berth.call('browser_cdp', {
    tabId: tab.tabId,
    method: 'Runtime.evaluate',
    params: { expression: 'answer' },
  });
  expect(result).toMatchObject({ result: { value: 42 } });
});

test('a hung page, a crashed tab and a killed Chromium each give an error, and the next call works', async () => {
  const tab = await show('<button onclick="for(;;);">Hang</button>');
  const { tabId } = tab;
  const hung = await berth.attempt('browser_click', { tabId, ref: tab.ref('Hang') }, { timeoutMs: 1000 });
  expect(hung).toMatchObject({ error: { code: 'TIMEOUT' } });
  expect(await tab.do('observe')).toContain('Hang');
  for (const method of ['Page.crash', 'Browser.crash']) {
    const waiting = tab.fail('wait', { text: 'never', seconds: 60 });
    await tab.fail('cdp', { method });
    expect(await waiting).toMatch(/^TOOL_FAILED: .*next call/);
    expect(await tab.do('observe')).toContain('Hang');
  }
});
