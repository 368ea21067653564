import { expect } from '@jest/globals';
import { openWorkbench, type Workbench } from '../../e2e/testing/workbench.ts';
import { type TestBerth, until } from '../../server/testing/index.ts';

/** It has no space or slash, so it fits in any name. Parsed as HTML, it becomes an element that nothing else makes. */
export const marked = (what: string): string => `<x-mark>${what}`;

/** A window that notices when something marked is parsed, however briefly. */
export async function openWatchedWorkbench(berth: TestBerth, spaceId: string): Promise<Workbench> {
  const page = await openWorkbench(berth, spaceId);
  await page.evaluate(() => {
    const note = (): unknown => document.querySelector('x-mark') && Object.assign(window, { wasParsed: true });
    new MutationObserver(note).observe(document, { childList: true, subtree: true });
    note();
  });
  return page;
}

/** Waits until each is shown as text, and checks that nothing so far was parsed. */
export async function expectAsText(page: Workbench, within: string, ...names: string[]): Promise<void> {
  await until(async () => {
    const shown = await page.$$eval(within, (all) => all.map((each) => each.textContent).join());
    expect({ within, missing: names.filter((name) => !shown.includes(marked(name))) }).toEqual({ within, missing: [] });
    return true;
  });
  expect(await page.evaluate(() => 'wasParsed' in window)).toBe(false);
}
