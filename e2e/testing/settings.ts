import type { Page } from 'puppeteer-core';
import { click } from './workbench.ts';

export async function openSettingsPage(page: Page, title: string): Promise<void> {
  await click(page, 'button', 'Settings');
  await page.locator('[aria-label="Search settings"]').fill(title);
  await click(page, 'button', `Open ${title}`);
}
