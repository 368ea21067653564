import * as z from 'zod';
import { type Core, defineTool } from '../../../core/index.ts';
import { Id, Name, Nothing } from '../../../protocol/schemas.ts';
import type { Browser } from '../browser.ts';
import type { Screens } from '../stream/screens.ts';
import { parseAddress } from '../tabs/address.ts';
import { GO_ACTIONS, go } from '../tabs/go.ts';
import { Address, done, OneTab, tabFor } from './schemas.ts';

const TabSummary = z.object({
  ...{ tabId: z.string(), spaceId: z.string(), profileId: z.string(), url: z.string(), title: z.string() },
  ...{ pinned: z.boolean(), folder: z.string().nullable(), isPrivate: z.boolean(), isAwake: z.boolean() },
  isLoading: z.boolean(),
  failure: z.object({ kind: z.string(), detail: z.string() }).nullable(),
});

export function tabTools(core: Core, browser: Browser, screens: Screens) {
  const searchUrl = core.settings.define('browser.searchUrl', {
    title: 'Search engine',
    description: 'Where the address bar sends words that are no address. %s stands for them.',
    schema: z.string().regex(/^https?:\/\/\S*%s\S*$/, 'Give an http(s) address with %s in it'),
    default: 'https://duckduckgo.com/?q=%s',
  });
  const urlFor = (typed: string): string =>
    parseAddress(typed) ?? searchUrl.get().replace('%s', () => encodeURIComponent(Buffer.from(typed).toString()));
  return {
    tab_open: defineTool({
      description: 'Open a browser tab in the workbench. It loads when it is first shown or used.',
      capabilities: ['owner'],
      input: z.object({
        url: Address.optional(),
        spaceId: Id.optional().describe('The space; by default the one last looked at'),
        profileId: Id.optional().describe("The browser profile; by default the space's"),
        isPrivate: z.boolean().optional().describe('Leave nothing on disk'),
        like: Id.optional().describe('A tab whose space, profile and privacy the new one takes'),
      }),
      output: z.object({ tabId: z.string(), spaceId: z.string() }),
      run: async ({ url, like, ...request }, context) => {
        if (request.isPrivate) context.keepPrivate();
        const model = like ? tabFor(browser, like, context) : undefined;
        const inherited = model && {
          ...{ spaceId: model.spaceId, profileId: model.profileId },
          ...{ isPrivate: model.isPrivate, context: model.context ?? undefined },
        };
        const shown = { openedBy: context.caller, url: url && urlFor(url), activate: true };
        const { tabId, spaceId } = await browser.open({ ...request, ...inherited, ...shown });
        return { tabId, spaceId };
      },
    }),
    tab_list: defineTool({
      description: 'List the browser tabs of all spaces.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ tabs: z.array(TabSummary) }),
      run: () => ({
        tabs: browser.tabs.all.values().map((tab) => TabSummary.parse({ ...tab, isLoading: tab.progress !== null })),
      }),
    }),
    tab_show: defineTool({
      description: "Bring a browser tab's pane forward, opening one if it has none.",
      capabilities: ['owner'],
      input: OneTab,
      output: Nothing,
      run: ({ tabId }) => browser.show(tabId, { focus: true }).then(done),
    }),
    tab_close: defineTool({
      description: 'Close a browser tab, even a pinned one.',
      capabilities: ['owner'],
      input: OneTab,
      output: Nothing,
      run: ({ tabId }, context) => browser.close(tabFor(browser, tabId, context).tabId).then(done),
    }),
    tab_navigate: defineTool({
      description: 'Send a tab to an address, or to a search, as its address bar does. It does not wait for the page.',
      capabilities: ['owner'],
      input: OneTab.extend({ url: Address }),
      output: z.object({ url: z.string() }),
      run: async ({ tabId, url: typed }, context) => {
        tabFor(browser, tabId, context);
        const url = urlFor(typed);
        browser.engines.forgiveCrashes();
        browser.inBackground(browser.navigate(await browser.page(tabId, { restore: false }), url));
        return { url };
      },
    }),
    tab_go: defineTool({
      description: "Go back or forward in a tab, reload it, stop it, or end a hung page's script.",
      capabilities: ['owner'],
      input: OneTab.extend({ action: z.enum(GO_ACTIONS).describe('What to do') }),
      output: Nothing,
      run: ({ tabId, action }, context) => go(browser, tabFor(browser, tabId, context), action).then(done),
    }),
    tab_pin: defineTool({
      description: 'Pin a tab, so that it stays when its pane is closed, or unpin it.',
      capabilities: ['owner'],
      input: OneTab.extend({
        pinned: z.boolean().default(true).describe('False unpins it'),
        folder: Name.optional().describe('The folder to keep it in'),
      }),
      output: Nothing,
      run: ({ tabId, pinned, folder }, context) =>
        browser.pin(tabFor(browser, tabId, context), pinned, folder ?? null).then(done),
    }),
    tab_attach: defineTool({
      description: "Open the stream that carries a tab's picture out and the user's input in.",
      capabilities: ['owner'],
      input: OneTab,
      output: z.object({ ticket: z.string() }),
      run: ({ tabId }, context) => {
        tabFor(browser, tabId, context);
        return { ticket: core.endpoints.openStream(context.caller, (socket) => screens.attach(tabId, socket)) };
      },
    }),
  };
}
