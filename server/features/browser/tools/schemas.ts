import * as z from 'zod';
import type { ToolContext } from '../../../core/index.ts';
import { DEFAULT_PROFILE, type Tab } from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Id } from '../../../protocol/schemas.ts';
import type { Browser } from '../browser.ts';

export const OneTab = z.object({ tabId: Id.describe('The browser tab') });
export const ProfileId = Id.default(DEFAULT_PROFILE).describe('The browser profile');
export const Address = z.string().trim().min(1).max(2_000_000).describe('An address, or words to search for');

/** The tab that a call is about. A call about a private one is kept out of the audit log. */
export function tabFor(browser: Browser, tabId: string, context: ToolContext): Tab {
  const tab = browser.tabs.all.get(tabId);
  // One that has just closed may have been private.
  if (tab?.isPrivate !== false) context.keepPrivate();
  return browser.tab(tabId);
}

export function projectOf({ projectId }: Tab): string {
  if (!projectId) throw new ToolError('CONFLICT', 'This tab is in a space with no project. Open it in one that has.');
  return projectId;
}

export function done(): Record<string, never> {
  return {};
}
