import type { Core, Dispose } from '../../core/index.ts';
import { type Browser, originOf } from '../browser/index.ts';
import type { Processes } from '../process/index.ts';
import type { Watcher } from '../watcher/index.ts';

/** What a page is made of. A log or a database that changes beside it must not reload it. */
const PAGE_FILE = /\.(html?|css|m?js|json|svg|png|jpe?g|gif|webp|avif)$/i;

/** A static site has no hot reload of its own, so its tabs are reloaded when its files change. */
export function reloadStaticPages(
  core: Core,
  { processes, watcher, browser }: { processes: Processes; watcher: Watcher; browser: Browser },
): void {
  const watches = new Map<string, Dispose>();
  const reload = async (origin: string | null): Promise<void> => {
    for (const { tabId, url, isAwake } of browser.tabs.all.values()) {
      if (isAwake && originOf(url) === origin) await (await browser.page(tabId)).cdp.send('Page.reload');
    }
  };
  processes.changed.on(({ processId, projectId, kind, command, url }) => {
    watches.get(processId)?.();
    watches.delete(processId);
    if (kind !== 'run' || !url || !command.startsWith('berth static')) return;
    const stop = watcher.watch(projectId, async ({ changes }) => {
      if (!changes.some(({ path }) => PAGE_FILE.test(path))) return;
      await reload(originOf(url)).catch((error) =>
        core.log.warn({ err: error }, 'a static page could not be reloaded'),
      );
    });
    watches.set(processId, stop);
  });
}
