import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import puppeteer, { type Browser, type LaunchOptions, type Page } from 'puppeteer-core';
import { findChromium } from '../../server/features/browser/host/find-chromium.ts';
import { defer, scratchFolder } from './scratch.ts';

export const VIEWPORT = { width: 1280, height: 800 };

const found = findChromium();
if ('problem' in found) throw new Error(found.problem);
const words = [
  found.path,
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** A launcher that gives Berth and every peer the same Chromium, kept off everything but loopback. */
export const CHROMIUM = join(
  scratchFolder([['chromium', `#!/bin/sh\nexec ${words.map((word) => `'${word}'`).join(' ')} "$@"\n`]]),
  'chromium',
);
chmodSync(CHROMIUM, 0o755);

export async function launchBrowser(options: LaunchOptions = {}): Promise<Browser> {
  const browser = await puppeteer.launch({ executablePath: CHROMIUM, defaultViewport: VIEWPORT, ...options });
  defer(() => browser.close());
  return browser;
}

/** A window with an empty cache and storage of its own. */
export async function newWindow(browser: Browser): Promise<Page> {
  const page = await (await browser.createBrowserContext()).newPage();
  return page.on('dialog', (dialog) => void dialog.accept());
}

/** Waits, checking each frame, until an element that matches `selector` holds `text`. */
export async function waitForText(page: Page, selector: string, text: string): Promise<void> {
  const check = `[...document.querySelectorAll(${JSON.stringify(selector)})].some((each) => each.textContent.includes(${JSON.stringify(text)}))`;
  await page.waitForFunction(check, { polling: 'raf', timeout: 120_000 });
}
