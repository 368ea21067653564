import { newId, type ToolContext } from '../../core/index.ts';
import type { Browser } from '../browser/index.ts';

/** Runs `work` with an unseen tab in a cookie jar of its own. The jar, and any window that the tab opened, end with it. */
export async function withThrowawayTab<Value>(
  browser: Browser,
  projectId: string | undefined,
  { caller }: ToolContext,
  work: (tabId: string, jar: string) => Promise<Value>,
): Promise<Value> {
  const jar = newId('throwaway');
  const { tabId } = await browser.open({ projectId, context: jar, show: false, openedBy: caller });
  try {
    return await work(tabId, jar);
  } finally {
    const tabs = browser.tabs.all.values().filter(({ context }) => context === jar);
    await Promise.allSettled(tabs.map((tab) => browser.close(tab.tabId)));
  }
}
