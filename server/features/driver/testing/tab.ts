import type { TestBerth } from '../../../testing/index.ts';
import { refIn } from './site.ts';

type Client = Pick<TestBerth, 'call' | 'attempt'>;

export interface TestTab {
  tabId: string;
  /** The first observation. */
  page: string;
  ref(words: string): string;
  /** Calls `browser_<verb>` on this tab, and gives its observation or text. */
  do(verb: string, args?: object): Promise<string>;
  /** Calls it, and gives `CODE: message`, or `ok`. */
  fail(verb: string, args?: object): Promise<string>;
  click(words: string): Promise<string>;
}

export function tabOf(client: Client, tabId: string, page: string): TestTab {
  const attempt = (verb: string, args: object = {}) =>
    client.attempt(`browser_${verb}` as never, { tabId, ...args } as never);
  const tab: TestTab = {
    tabId,
    page,
    ref: (words) => refIn(page, words),
    do: async (verb, args) => {
      const result = await attempt(verb, args);
      if (!result.ok) throw new Error(`${result.error.code}: ${result.error.message}`);
      const content = result.content as Record<string, string>;
      return content.observation ?? content.text ?? content.data ?? (content.value as string);
    },
    fail: async (verb, args) => {
      const result = await attempt(verb, args);
      return result.ok ? 'ok' : `${result.error.code}: ${result.error.message}`;
    },
    click: (words) => tab.do('click', { ref: tab.ref(words) }),
  };
  return tab;
}

/** Gives a function that shows an address in one tab, which is much quicker than a new tab for each test. */
export function oneTab(client: Client): (url: string) => Promise<TestTab> {
  let opened: string | undefined;
  return async (url) => {
    if (opened)
      return tabOf(client, opened, (await client.call('browser_navigate', { tabId: opened, url })).observation);
    const { tabId, observation } = await client.call('browser_open', { url });
    opened = tabId;
    return tabOf(client, tabId, observation);
  };
}
