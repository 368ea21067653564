import type { Page } from 'puppeteer-core';
import { type TestBerth, until } from '../../server/testing/index.ts';

/** The lines that each editor on screen has drawn. */
export function editorTexts(page: Page): Promise<string[]> {
  return page.$$eval('[data-pane="editor"] .lines-content > .view-lines', (editors) =>
    editors.map((editor) =>
      [...editor.querySelectorAll<HTMLElement>('.view-line')]
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent.replaceAll('\u00a0', ' '))
        .join('\n'),
    ),
  );
}

/** An editor gets its features' commands once its text has been painted. */
export function whenPainted(page: Page): Promise<void> {
  return page.evaluate(() => new Promise<void>((done) => requestAnimationFrame(() => setTimeout(done))));
}

/** Opens a file in every window on its project, and waits until this one's editor has the keyboard. */
export async function showFile(
  berth: TestBerth,
  page: Page,
  file: { projectId: string; path: string; line?: number; column?: number },
): Promise<void> {
  await berth.call('workspace_show_file', file);
  await until(() =>
    page.evaluate((path) => document.activeElement?.getAttribute('aria-label') === `Text of ${path}`, file.path),
  );
  await whenPainted(page);
}
