import * as z from 'zod';
import { type Core, defineTool } from '../../../core/index.ts';
import { DEFAULT_PROFILE, SITE_PERMISSIONS } from '../../../protocol/browser/browser.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import { Id, Name, Nothing } from '../../../protocol/schemas.ts';
import type { Spaces } from '../../spaces/index.ts';
import type { Browser } from '../browser.ts';
import { findChromium } from '../host/find-chromium.ts';
import type { History } from '../profiles/history.ts';
import type { Sites } from '../profiles/sites.ts';
import { originOf } from '../tabs/address.ts';
import { done, OneTab, ProfileId, tabFor } from './schemas.ts';

const Allowed = z.array(z.enum(SITE_PERMISSIONS));
const OneProfile = z.object({ profileId: Id.describe('The browser profile') });

export const profileTools = (core: Core, browser: Browser, spaces: Spaces) => ({
  browser_status: defineTool({
    description: 'Say which browser the tabs use and whether it starts, or else how to get one that does.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({
      ...{ path: z.string().nullable(), version: z.string().nullable(), problem: z.string().nullable() },
      ...{ isRemote: z.boolean(), pids: z.array(z.int()) },
    }),
    run: async () => {
      const running = await browser.engines.running();
      const isRemote = browser.engines.remoteAddress !== undefined;
      const found = isRemote ? {} : findChromium();
      const ask = async (): Promise<{ version: string } | { problem: string }> => {
        const engine = running[0] ?? (isRemote ? (await browser.engines.jar(DEFAULT_PROFILE, null)).engine : undefined);
        return engine
          ? { version: engine.version.product }
          : (await import('../host/status.ts')).tryChromium(core.children);
      };
      const answer = await ask().catch((error: unknown) => ({ problem: messageOf(error) }));
      const pids = running.flatMap(({ hosted }) => hosted.pid ?? []);
      return { path: null, version: null, problem: null, ...found, ...answer, isRemote, pids };
    },
  }),
  profile_list: defineTool({
    description: 'List the browser profiles.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({
      profiles: z.array(z.object({ profileId: z.string(), name: z.string(), spaceIds: z.array(z.string()) })),
    }),
    run: () => ({ profiles: browser.profiles.all.values() }),
  }),
  profile_create: defineTool({
    description: 'Make a browser profile, with cookies, storage, history and site settings of its own.',
    capabilities: ['owner'],
    input: z.object({ name: Name.describe('Its name') }),
    output: z.object({ profileId: z.string() }),
    run: async ({ name }) => ({ profileId: (await browser.profiles.create(name)).profileId }),
  }),
  profile_rename: defineTool({
    description: 'Rename a browser profile.',
    capabilities: ['owner'],
    input: OneProfile.extend({ name: Name.describe('Its new name') }),
    output: Nothing,
    run: ({ profileId, name }) => browser.profiles.name(browser.profiles.get(profileId).profileId, name).then(done),
  }),
  profile_use: defineTool({
    description: "Choose the profile of a space's new tabs. Open tabs keep theirs.",
    capabilities: ['owner'],
    input: OneProfile.extend({ spaceId: Id.describe('The space') }),
    output: Nothing,
    run: ({ profileId, spaceId }) => browser.profiles.assign(spaces.get(spaceId).spaceId, profileId).then(done),
  }),
  profile_delete: defineTool({
    description: 'Delete a browser profile with its tabs, cookies, storage and history.',
    capabilities: ['owner', 'destructive'],
    input: OneProfile,
    output: Nothing,
    run: async ({ profileId }) => {
      browser.profiles.get(profileId);
      if (profileId === DEFAULT_PROFILE) throw new ToolError('CONFLICT', 'The default profile cannot be deleted.');
      for (const tab of browser.tabs.all.values()) if (tab.profileId === profileId) await browser.close(tab.tabId);
      await browser.engines.stop(profileId);
      return browser.profiles.erase(profileId).then(done);
    },
  }),
});

export const siteTools = (browser: Browser, history: History, sites: Sites) => ({
  visit_list: defineTool({
    description: "Search a profile's browsing history.",
    capabilities: ['owner', 'read'],
    input: z.object({
      profileId: ProfileId,
      query: z.string().max(2000).default('').describe('Words in the address or title'),
      order: z.enum(['latest', 'best']).default('latest').describe('The latest first, or the most visited'),
      limit: z.int().min(1).max(1000).default(100).describe('How many at most'),
    }),
    output: z.object({
      visits: z.array(z.object({ url: z.string(), title: z.string(), visits: z.int(), visitedAt: z.number() })),
    }),
    unlogged: ['query'],
    run: async ({ profileId, query, order, limit }) => ({
      visits: await history.search(browser.profiles.get(profileId).profileId, query, limit, order),
    }),
  }),
  visit_clear: defineTool({
    description: "Clear a profile's browsing history: all of it, one address, or what is recent.",
    capabilities: ['owner', 'destructive'],
    input: z.object({
      profileId: ProfileId,
      url: z.string().optional().describe('Only this address'),
      lastMinutes: z.int().min(1).optional().describe('Only pages visited in this time'),
    }),
    output: z.object({ removed: z.int() }),
    unlogged: ['url'],
    run: async ({ profileId, url, lastMinutes }) => {
      const since = lastMinutes && Date.now() - lastMinutes * 60_000;
      return { removed: await history.clear(browser.profiles.get(profileId).profileId, { url, since }) };
    },
  }),
  tab_get_site: defineTool({
    description: 'Read the zoom and the permissions of the site in a tab.',
    capabilities: ['owner', 'read'],
    input: OneTab,
    output: z.object({ origin: z.string(), zoom: z.number(), allowed: Allowed }),
    run: async ({ tabId }, context) => {
      const tab = tabFor(browser, tabId, context);
      return { origin: originOf(tab.url), ...(await sites.get(tab)) };
    },
  }),
  tab_set_site: defineTool({
    description: "Set the zoom or the permissions of the site in a tab, for that tab's profile.",
    capabilities: ['owner'],
    input: OneTab.extend({
      origin: z.string().optional().describe('Fail unless the tab is still on this site'),
      zoom: z.number().min(0.25).max(5).optional().describe('1 is the actual size'),
      allowed: Allowed.optional().describe('All that the site may use; the rest is denied'),
    }),
    output: Nothing,
    run: ({ tabId, origin, ...changes }, context) => {
      const tab = tabFor(browser, tabId, context);
      if (origin && origin !== originOf(tab.url)) throw new ToolError('CONFLICT', `The tab has left ${origin}.`);
      return sites.set(tab, changes).then(done);
    },
  }),
  tab_clear_site: defineTool({
    description: 'Delete the cookies and storage of the site in a tab.',
    capabilities: ['owner', 'destructive'],
    input: OneTab,
    output: Nothing,
    run: ({ tabId }, context) => {
      const origin = originOf(tabFor(browser, tabId, context).url);
      return browser.use(tabId, context, ({ cdp }) =>
        cdp.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' }).then(done),
      );
    },
  }),
});
