import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { findChromium } from '../../server/features/browser/host/find-chromium.ts';
import { defer, type TestBerth } from '../../server/testing/index.ts';

const PATIENCE_MS = 45_000;
let launching: Promise<Browser> | undefined;

function chromiumPath(): string {
  const found = findChromium();
  if ('problem' in found) throw new Error(found.problem);
  return found.path;
}

/** The user's own browser: one for a test file, kept off everything but loopback. */
export function userBrowser(): Promise<Browser> {
  launching ??= puppeteer
    .launch({
      executablePath: chromiumPath(),
      pipe: true,
      defaultViewport: { width: 1280, height: 800 },
      args: [
        '--disable-component-update',
        '--disable-quic',
        // Each window would else start a renderer for an address bar that nobody sees.
        '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup',
        '--no-proxy-server',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
        ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ],
    })
    .then((browser) => {
      defer(() => browser.close());
      return browser;
    });
  return launching;
}

export interface Workbench extends Page {
  /** Uncaught errors and CSP violations so far. */
  errors: string[];
}

/** A window with storage of its own, not yet at any address. */
export async function newWindow(): Promise<Workbench> {
  return watched(await (await (await userBrowser()).createBrowserContext()).newPage());
}

/** Starts to collect a page's errors. */
export function watched(page: Page): Workbench {
  const errors: string[] = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => message.text().includes('Content Security Policy') && errors.push(message.text()));
  page.on('dialog', (dialog) => dialog.type() === 'beforeunload' && dialog.accept());
  return Object.assign(page, { errors });
}

/** A signed-in window. `origin` stands in for the server's own, as a tunnel's does. */
export async function openWorkbench(
  berth: TestBerth,
  spaceId?: string,
  origin = berth.instance.url,
): Promise<Workbench> {
  const page = await newWindow();
  const { loginUrl } = await berth.call('login_create', { spaceId });
  await page.goto(loginUrl.replace(berth.instance.url, origin));
  await page.waitForSelector('[data-connection="connected"]');
  return page;
}

export async function waitForText(page: Page, text: string, selector = 'body'): Promise<void> {
  await page.waitForFunction(
    (wanted, within) =>
      [...document.querySelectorAll(within)].some((each) =>
        each.textContent?.replaceAll('\u00a0', ' ').includes(wanted),
      ),
    { polling: 50 },
    text,
    selector,
  );
}

/** Clicks the control with this role and accessible name. */
export function click(page: Page, role: string, name: string): Promise<void> {
  return page.locator(`::-p-aria([role="${role}"][name="${name}"])`).click();
}

/** Presses a chord such as `Control+Shift+KeyP`. */
export async function press(page: Page, chord: string): Promise<void> {
  const keys = chord.split('+') as Parameters<Page['keyboard']['down']>[0][];
  for (const key of keys) await page.keyboard.down(key);
  for (const key of keys.reverse()) await page.keyboard.up(key);
}
