import type { Page } from 'puppeteer-core';
import { press } from './workbench.ts';

export const tab = (title: string): string => `[role="tab"][aria-label="${title}"]`;

/** The tabs' titles, group by group. */
export function tabGroups(page: Page): Promise<(string | null)[][]> {
  return page.$$eval('[role="tablist"]', (strips) =>
    strips.map((strip) => [...strip.querySelectorAll('[role="tab"]')].map((each) => each.getAttribute('aria-label'))),
  );
}

/** Runs the palette's first match for a command's title. */
export async function runFromPalette(page: Page, title: string): Promise<void> {
  await press(page, 'F1');
  await page.waitForSelector('[aria-label="Command palette"]:focus');
  await page.keyboard.type(title);
  await press(page, 'Enter');
  await page.waitForSelector('[aria-label="Command palette"]', { hidden: true });
}

export async function chooseFromContextMenu(page: Page, selector: string, item: string): Promise<void> {
  await page.locator(selector).click({ button: 'right' });
  await page.locator(`::-p-aria([role="menuitem"][name="${item}"])`).click();
  await page.waitForSelector('[role="menu"]', { hidden: true });
}

/** Drags an element to a point of another, given as fractions of its width and height. */
export async function drag(page: Page, from: string, to: string, [x, y] = [0.5, 0.5]): Promise<void> {
  const box = await (await page.waitForSelector(to, { visible: true }))?.boundingBox();
  if (!box) throw new Error(`${to} is not on screen.`);
  await page.locator(from).hover();
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * x, box.y + box.height * y, { steps: 6 });
  await page.mouse.move(box.x + box.width * x + 1, box.y + box.height * y, { steps: 2 });
  await page.mouse.up();
}
