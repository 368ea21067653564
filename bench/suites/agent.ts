// An agent in the browser, beside three peers. PEERS=agent-browser,… picks some of them, and ONLY=form leaves
// out the large pages, which take most of the time.
import assert from 'node:assert/strict';
import { median, ROUNDS, type Row, type Suite } from '../lib/index.ts';
import { type AgentBrowser, agentBrowser, berth, devtoolsMcp, playwrightMcp } from './agent/drivers.ts';
import { PAGES, servePages } from './agent/pages.ts';

const PEERS = { 'agent-browser': agentBrowser, 'Playwright MCP': playwrightMcp, 'Chrome DevTools MCP': devtoolsMcp };
/** Opening the form is the first of the ten steps. */
const STEPS = [
  ['textbox "Name"', 'Ada Lovelace'],
  ['textbox "Email"', 'ada@example.test'],
  ['textbox "City"', 'London'],
  ['textbox "Notes"', 'First program'],
  ['checkbox "Agree"'],
  ['textbox "Todo"', 'Buy milk'],
  ['button "Add"'],
  ['checkbox "News"'],
  ['button "Submit"'],
] as const;
const SAVED = 'saved:Ada Lovelace|ada@example.test|London|First program|on|on|1';

/** The form is short, and a few rounds of it vary by a tenth. */
const FORM_ROUNDS = Math.max(ROUNDS, 21);

interface Sample {
  ms: number;
  bytes: number;
}

/** The latest ref that the agent has read for an element. */
function refIn(transcript: string, element: string, { ref }: AgentBrowser): string {
  const found = transcript.split('\n').findLast((line) => line.includes(element) && ref.test(line));
  return found?.match(ref)?.[1] ?? assert.fail(`No ${element} in: ${transcript.slice(0, 600)}`);
}

async function fillForm(browser: AgentBrowser, url: string): Promise<Sample> {
  const startedAt = performance.now();
  let transcript = await browser.navigate(url);
  let last = '';
  for (const [element, text] of STEPS) {
    const ref = refIn(transcript, element, browser);
    last = await (text ? browser.type(ref, text) : browser.click(ref));
    transcript += last;
  }
  assert.ok(last.includes(SAVED), 'The last result does not show the saved form.');
  return { ms: performance.now() - startedAt, bytes: Buffer.byteLength(transcript) };
}

/** The time of a click, and the size of the first look at its page. */
async function clickOn(browser: AgentBrowser, url: string): Promise<Sample> {
  const page = await browser.navigate(url);
  const ref = refIn(page, 'button "Bump"', browser);
  const startedAt = performance.now();
  const state = await browser.click(ref);
  const ms = performance.now() - startedAt;
  assert.ok(state.includes('count-1'), "The result does not show the click's effect.");
  // A heavy page's leftover work must not slow whoever goes next.
  await browser.navigate(new URL(PAGES.form, url).href);
  return { ms, bytes: Buffer.byteLength(page) };
}

/** Each browser's median. They take turns, after a round to warm up. */
async function compare(
  browsers: Map<string, AgentBrowser>,
  task: (browser: AgentBrowser) => Promise<Sample>,
  rounds: number = ROUNDS,
): Promise<Map<string, Sample>> {
  const samples = new Map([...browsers.keys()].map((name): [string, Sample[]] => [name, []]));
  for (let round = -1; round < rounds; round++) {
    for (const [name, browser] of browsers) {
      const sample = await task(browser);
      if (round >= 0) samples.get(name)?.push(sample);
    }
  }
  const middle = (all: Sample[]): Sample => ({
    ms: median(all.map(({ ms }) => ms)),
    bytes: median(all.map(({ bytes }) => bytes)),
  });
  return new Map([...samples].map(([name, all]) => [name, middle(all)]));
}

export const run: Suite = async () => {
  const origin = await servePages();
  const peers = Object.entries(PEERS).filter(([name]) => process.env.PEERS?.split(',').includes(name) ?? true);
  const browsers = new Map([
    ['stdio', await berth('stdio')],
    ['HTTP', await berth('http')],
  ]);
  for (const [name, start] of peers) browsers.set(name, await start());
  const form = await compare(browsers, (browser) => fillForm(browser, origin + PAGES.form), FORM_ROUNDS);

  const rows = (
    measure: string,
    unit: string,
    figure: (name: string) => number | undefined,
    atMost?: number,
    rival = 'agent-browser',
  ): Row[] => {
    const row = (transport: string, name: string): Row => ({
      measure: unit === 'ms' ? `${measure}, over ${transport}` : measure,
      unit,
      berth: figure(transport) ?? Number.NaN,
      against: { name, value: figure(name) ?? Number.NaN },
      ...(atMost && name === rival && { target: { atMost } }),
    });
    return peers.flatMap(([name]) => [
      row('stdio', name),
      ...(unit === 'ms' && name === rival ? [row('HTTP', name)] : []),
    ]);
  };
  const formRows = [
    ...rows('10-step form', 'ms', (name) => form.get(name)?.ms, 0.5),
    ...rows('Its bytes', 'B', (name) => form.get(name)?.bytes, 0.5),
  ];
  if (process.env.ONLY === 'form') return formRows;
  const table = await compare(browsers, (browser) => clickOn(browser, origin + PAGES.table));
  const docs = await compare(browsers, (browser) => clickOn(browser, origin + PAGES.docs));
  return [
    ...formRows,
    ...rows('Click and new state, 1,000-row table', 'ms', (name) => table.get(name)?.ms, 0.15),
    ...rows('Click and new state, 700 KB docs page', 'ms', (name) => docs.get(name)?.ms, 0.15),
    ...rows('First look at that page', 'B', (name) => docs.get(name)?.bytes),
    ...rows('Catalogue of the browser tools', 'B', (name) => browsers.get(name)?.catalogueBytes, 0.5, 'Playwright MCP'),
  ];
};
