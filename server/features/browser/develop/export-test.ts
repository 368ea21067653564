import { MAX_RECORDED_STEPS } from '../../../protocol/browser/browser.ts';
import type { Recording, Spot, Step, Target } from '../../../protocol/browser/browser-develop.ts';
import { DRAG_HELPER, FILE_HELPER, POPUP_HELPER, SECRET_HELPER } from './test-helpers.ts';

export const TEST_FORMATS = ['playwright', 'puppeteer'] as const;

/** Recorded text only ever enters the code as a string literal. */
const quote = (value: unknown): string => JSON.stringify(value);

/** A query or fragment often holds a token that differs from run to run. */
function pathOf(url: string): string {
  return url.replace(/[?#].*$/, '');
}

interface Dialect {
  frameHelper: string;
  /** Code for an element that is on show. */
  element(target: Target, page: string): string;
  line(step: Exclude<Step, { action: 'dialog' | 'drag' }>, value: string, page: string): string[];
  wrap(body: string[], helpers: string[], viewport: string): string[];
}

function scopeOf({ frame }: Target, page: string): string {
  return frame ? `(await frameAt(${page}, ${quote(frame)}))` : page;
}

function holding(keys: string[], page: string, lines: string[]): string[] {
  const move = (way: 'down' | 'up'): string[] => keys.map((key) => `await ${page}.keyboard.${way}(${quote(key)});`);
  return [...move('down'), ...lines, ...move('up')];
}

function playwrightLocator(target: Target, page: string): string {
  const { named, css } = target;
  const own = named
    ? `getByRole(${quote(named.role)}, { name: ${quote(named.name)}, exact: true })`
    : `locator(${quote(css.replaceAll(' >>> ', ' >> '))})`;
  return `${scopeOf(target, page)}.${own}`;
}

const playwright: Dialect = {
  frameHelper: `async function frameAt(page, url) {
  const find = () => page.frames().find((frame) => frame.parentFrame() && frame.url().startsWith(url));
  await expect.poll(() => Boolean(find())).toBe(true);
  return find();
}`,
  element: playwrightLocator,
  line(step, value, page) {
    if (step.action === 'expectTitle') return [`await expect(page).toHaveTitle(${quote(step.title)});`];
    if ('url' in step) {
      if (step.action === 'goto') return [`await page.goto(${quote(step.url)});`];
      return [`await expect.poll(() => page.url().split(/[?#]/)[0]).toBe(${quote(pathOf(step.url))});`];
    }
    const locator = `await ${playwrightLocator(step.target, page)}`;
    if (step.action === 'fill') return [`${locator}.fill(${value});`];
    if (step.action === 'upload') return [`${locator}.setInputFiles([${value}]);`];
    if (step.action === 'hover') return [`${locator}.hover();`];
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
  element: (target, page) =>
    `await ${scopeOf(target, page)}.waitForSelector(${puppeteerSelector(target)}, { visible: true })`,
  line(step, value, page) {
    if (step.action === 'expectTitle')
      return [`await page.waitForFunction((title) => document.title === title, {}, ${quote(step.title)});`];
    if ('url' in step) {
      if (step.action === 'goto') return [`await page.goto(${quote(step.url)});`];
      const isThere = '(url) => location.href.split(/[?#]/)[0] === url && document.readyState === "complete"';
      return [`await page.waitForFunction(${isThere}, {}, ${quote(pathOf(step.url))});`];
    }
    const [scope, selector] = [scopeOf(step.target, page), puppeteerSelector(step.target)];
    const handle = `await (await ${scope}.waitForSelector(${selector}))`;
    if (step.action === 'fill') return [`await ${scope}.locator(${selector}).fill(${value});`];
    if (step.action === 'upload') return [`${handle}.uploadFile(${value});`];
    if (step.action === 'hover') return [`await ${scope}.locator(${selector}).hover();`];
    if (step.action === 'select') return [`${handle}.select(${step.values.map(quote).join(', ')});`];
    if (step.action === 'press')
      return holding(step.keys.slice(0, -1), page, [`${handle}.press(${quote(step.keys.at(-1))});`]);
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

function linesOf(steps: Step[], dialect: Dialect): string[] {
  let secrets = 0;
  const argumentOf = (step: Step): string => {
    if (step.action === 'fill') return step.isSecret ? `secret("TEST_SECRET_${++secrets}")` : quote(step.text);
    if (step.action !== 'upload') return '';
    const files = step.files.map(({ name, base64 }) => (base64 === undefined ? [name] : [name, base64]));
    return files.map((each) => `await file(${each.map(quote).join(', ')})`).join(', ');
  };
  const known = new Set(['page']);
  let front = 'page';
  return steps.flatMap((step) => {
    if (step.action === 'dialog') return [];
    const page = step.popup ? `popup${step.popup}` : 'page';
    const lines = known.has(page) ? [] : [`const ${page} = await popupAt(${step.popup});`];
    if (page !== front) lines.push(`await ${page}.bringToFront();`);
    known.add(page);
    front = page;
    const held = ('held' in step && step.held) || [];
    if (step.action !== 'drag') return [...lines, ...holding(held, page, dialect.line(step, argumentOf(step), page))];
    const end = ({ target, x, y }: Spot): string => `{ element: ${dialect.element(target, page)}, x: ${x}, y: ${y} }`;
    return [...lines, `await drag(${page}, ${end(step)}, ${end(step.to)});`];
  });
}

/** A test file that repeats a recording. */
export function exportTest({ steps, viewport }: Recording, format: (typeof TEST_FORMATS)[number]): string {
  const dialect = { playwright, puppeteer }[format];
  const answers = steps.flatMap((step) => (step.action === 'dialog' ? [step.accept ? quote(step.text) : 'null'] : []));
  const dialogs = [
    `const answers = [${answers.join(', ')}];`,
    'const answerDialogs = (page) =>',
    '  page.on("dialog", (dialog) => {',
    '    const answer = answers.shift();',
    '    return answer === null ? dialog.dismiss() : dialog.accept(answer);',
    '  });',
    'answerDialogs(page);',
  ];
  const hasPopups = steps.some(({ popup }) => popup);
  const popups = [`const popupAt = watchPopups(page${answers.length > 0 ? ', answerDialogs' : ''});`];
  const helpers = [
    steps.some((step) => 'target' in step && step.target.frame) && dialect.frameHelper,
    steps.some((step) => step.action === 'fill' && step.isSecret) && SECRET_HELPER,
    steps.some(({ action }) => action === 'drag') && DRAG_HELPER,
    steps.some(({ action }) => action === 'upload') && FILE_HELPER,
    hasPopups && POPUP_HELPER,
  ].flatMap((helper) => (helper ? [helper, ''] : []));
  const body = [...(answers.length > 0 ? dialogs : []), ...(hasPopups ? popups : []), ...linesOf(steps, dialect)];
  if (steps.length >= MAX_RECORDED_STEPS) body.push('// The recording was full here. Any later steps are missing.');
  const size = `{ width: ${viewport.width}, height: ${viewport.height} }`;
  return `${dialect.wrap(body, helpers, size).join('\n')}\n`;
}
