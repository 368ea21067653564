import * as z from 'zod';
import { type Core, defineTool } from '../../../core/index.ts';
import { BROWSER_PANE } from '../../../protocol/browser/browser.ts';
import { contentOf } from '../../../protocol/result.ts';
import { Nothing } from '../../../protocol/schemas.ts';
import type { Services } from './host.ts';
import type { Session } from './session.ts';
import type { Store } from './store.ts';

const Key = z.string().min(1).max(200);
/** A plugin's own store is no effect on the user's things, so nothing here needs more than `read`. */
const OWN = { capabilities: ['read'], output: z.unknown() } as const;

export const storageMethods = (
  { pluginId, space }: Session,
  store: Store,
  core: Core,
  { spaces, driver }: Services,
) => ({
  plugin_storage_get: defineTool({
    description: 'Read a value.',
    ...OWN,
    input: z.object({ key: Key }),
    run: ({ key }) => store.get(pluginId, key),
  }),
  plugin_storage_set: defineTool({
    description: 'Write a value.',
    ...OWN,
    input: z.object({ key: Key, value: z.unknown().refine((value) => value !== undefined, 'Give a JSON value') }),
    unlogged: ['value'],
    run: ({ key, value }, { signal }) => store.set(pluginId, key, value, signal),
  }),
  plugin_storage_delete: defineTool({
    description: 'Delete a value.',
    ...OWN,
    input: z.object({ key: Key }),
    run: ({ key }) => store.delete(pluginId, key),
  }),
  plugin_storage_keys: defineTool({
    description: 'List the keys.',
    ...OWN,
    input: Nothing,
    run: () => store.keys(pluginId),
  }),
  plugin_storage_tabs: defineTool({
    description: 'List the browser tabs, as far as the site rules show them.',
    ...OWN,
    input: Nothing,
    run: async (_input, { caller, signal }) => {
      const listed = contentOf(await core.registry.call(caller, 'browser_tabs', {}, { signal }));
      const tabs = (listed as { tabs: { tabId: string }[] }).tabs.map((tab) => {
        const { pinned, folder } = driver.browser.tab(tab.tabId);
        return { ...tab, pinned, folder };
      });
      const recent = spaces.layouts.get(space.spaceId)?.recentPaneIds ?? [];
      // A tab that was opened in the background, and never entered, is not among the recent ones.
      const latest = [
        ...recent.map((paneId) => spaces.panes.get(paneId)),
        ...spaces.panes.values(space.spaceId).reverse(),
      ].find((pane) => pane?.kind === BROWSER_PANE);
      const shown = spaces.panes.values().flatMap(({ kind, key }) => (kind === BROWSER_PANE ? [key] : []));
      return {
        open: tabs.filter(({ tabId, pinned }) => !pinned || shown.includes(tabId)),
        pinned: tabs.filter(({ pinned }) => pinned),
        current: tabs.find(({ tabId }) => tabId === latest?.key) ?? null,
      };
    },
  }),
});
