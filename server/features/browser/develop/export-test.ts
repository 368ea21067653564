import type { Recording, Step, Target } from '../../../protocol/browser-develop.ts';

export const TEST_FORMATS = ['playwright', 'puppeteer'] as const;

/** Recorded text only ever enters the code as a string literal. */
const quote = (value: unknown): string => JSON.stringify(value);

/** A query or fragment often holds a token that differs from run to run. */
function pathOf(url: string): string {
  return url.replace(/[?#].*$/, '');
}

interface Dialect {
  frameHelper: string;
  line(step: Exclude<Step, { action: 'dialog' }>, value: string): string[];
  wrap(body: string[], helpers: string[], viewport: string): string[];
}

function scopeOf({ frame }: Target): string {
  return frame ? `(await frameAt(page, ${quote(frame)}))` : 'page';
}

function playwrightLocator(target: Target): string {
  const { named, css } = target;
  const own = named
    ? `getByRole(${quote(named.role)}, { name: ${quote(named.name)}, exact: true })`
    : `locator(${quote(css.replaceAll(' >>> ', ' >> '))})`;
  return `${scopeOf(target)}.${own}`;
}

const playwright: Dialect = {
  frameHelper: `async function frameAt(page, url) {
  const find = () => page.frames().find((frame) => frame.parentFrame() && frame.url().startsWith(url));
  await expect.poll(() => Boolean(find())).toBe(true);
  return find();
}`,
  line(step, value) {
    if (step.action === 'expectTitle') return [`await expect(page).toHaveTitle(${quote(step.title)});`];
    if ('url' in step) {
      if (step.action === 'goto') return [`await page.goto(${quote(step.url)});`];
      return [`await expect.poll(() => page.url().split(/[?#]/)[0]).toBe(${quote(pathOf(step.url))});`];
    }
    const locator = `await ${playwrightLocator(step.target)}`;
    if (step.action === 'fill') return [`${locator}.fill(${value});`];
    if (step.action === 'select') return [`${locator}.selectOption(${quote(step.values)});`];
    if (step.action === 'press') return [`${locator}.press(${quote(step.keys.join('+'))});`];
    return [
      `${locator}.${{ click: 'click()', doubleClick: 'dblclick()', rightClick: 'click({ button: "right" })' }[step.action]};`,
    ];
  },
  wrap: (body, helpers, viewport) => [
    'import { expect, test } from "@playwright/test";',
    '',
    `test.use({ viewport: ${viewport} });`,
    '',
    ...helpers,
    'test("recorded steps", async ({ page }) => {',
    ...body.map((line) => `  ${line}`),
    '});',
  ],
};

function puppeteerSelector({ named, css }: Target): string {
  const isPlain = named && !/["'\\()[\]]/.test(named.name);
  return quote(isPlain ? `::-p-aria([name="${named.name}"][role="${named.role}"])` : css);
}

const puppeteer: Dialect = {
  frameHelper: `function frameAt(page, url) {
  return page.waitForFrame((frame) => frame.parentFrame() !== null && frame.url().startsWith(url));
}`,
  line(step, value) {
    if (step.action === 'expectTitle')
      return [`await page.waitForFunction((title) => document.title === title, {}, ${quote(step.title)});`];
    if ('url' in step) {
      if (step.action === 'goto') return [`await page.goto(${quote(step.url)});`];
      const isThere = '(url) => location.href.split(/[?#]/)[0] === url && document.readyState === "complete"';
      return [`await page.waitForFunction(${isThere}, {}, ${quote(pathOf(step.url))});`];
    }
    const [scope, selector] = [scopeOf(step.target), puppeteerSelector(step.target)];
    const handle = `await (await ${scope}.waitForSelector(${selector}))`;
    if (step.action === 'fill') return [`await ${scope}.locator(${selector}).fill(${value});`];
    if (step.action === 'select') return [`${handle}.select(${step.values.map(quote).join(', ')});`];
    if (step.action === 'press') {
      const held = step.keys.slice(0, -1).map(quote);
      return [
        ...held.map((key) => `await page.keyboard.down(${key});`),
        `${handle}.press(${quote(step.keys.at(-1))});`,
        ...held.map((key) => `await page.keyboard.up(${key});`),
      ];
    }
    const options = { click: '', doubleClick: '{ count: 2 }', rightClick: '{ button: "right" }' }[step.action];
    return [`await ${scope}.locator(${selector}).click(${options});`];
  },
  wrap: (body, helpers, viewport) => [
    'import { test } from "node:test";',
    'import puppeteer from "puppeteer";',
    '',
    ...helpers,
    'test("recorded steps", async (context) => {',
    '  const args = process.getuid?.() === 0 ? ["--no-sandbox"] : [];',
    `  const browser = await puppeteer.launch({ args, defaultViewport: ${viewport} });`,
    '  context.after(() => browser.close());',
    '  const page = await browser.newPage();',
    ...body.map((line) => `  ${line}`),
    '});',
  ],
};

const SECRET_HELPER = `function secret(name) {
  if (!process.env[name]) throw new Error("Set " + name + " to what was typed here. It was not recorded.");
  return process.env[name];
}`;

/** A test file that repeats a recording. */
export function exportTest({ steps, viewport }: Recording, format: (typeof TEST_FORMATS)[number]): string {
  const dialect = { playwright, puppeteer }[format];
  const answers = steps.flatMap((step) => (step.action === 'dialog' ? [step.accept ? quote(step.text) : 'null'] : []));
  let secrets = 0;
  const body = steps.flatMap((step) => {
    if (step.action === 'dialog') return [];
    const value = step.action !== 'fill' ? '' : step.isSecret ? `secret("TEST_SECRET_${++secrets}")` : quote(step.text);
    return dialect.line(step, value);
  });
  const dialogs = [
    `const answers = [${answers.join(', ')}];`,
    'page.on("dialog", (dialog) => {',
    '  const answer = answers.shift();',
    '  return answer === null ? dialog.dismiss() : dialog.accept(answer);',
    '});',
  ];
  const hasFrames = steps.some((step) => 'target' in step && step.target.frame);
  const helpers = [...(hasFrames ? [dialect.frameHelper, ''] : []), ...(secrets > 0 ? [SECRET_HELPER, ''] : [])];
  const size = `{ width: ${viewport.width}, height: ${viewport.height} }`;
  return `${dialect.wrap([...(answers.length > 0 ? dialogs : []), ...body], helpers, size).join('\n')}\n`;
}
