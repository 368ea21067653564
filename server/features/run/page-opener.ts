import * as z from 'zod';
import type { Core, Setting } from '../../core/index.ts';
import { BLANK_URL } from '../../protocol/browser/browser.ts';
import type { Port, ProcessInfo } from '../../protocol/processes/process.ts';
import { type Browser, originOf } from '../browser/index.ts';
import type { Driver } from '../driver/index.ts';
import type { Processes } from '../process/index.ts';

/** A server that has not printed its address may be about to, and one started by hand may be a passing test's. */
const SETTLE_MS = 700;

/** Opens a dev server's page beside the editor once it listens, without taking the focus or covering an agent's tab. */
export class PageOpener {
  private readonly setting: Setting<'always' | 'after-run' | 'never'>;
  /** For each process, the start whose page has been opened. A server that restarts itself opens no second tab. */
  private readonly opened = new Map<string, number>();

  constructor(
    private readonly core: Core,
    private readonly processes: Processes,
    private readonly browser: Browser,
    private readonly driver: Driver,
  ) {
    this.setting = core.settings.define('run.openPage', {
      title: 'Open the page when a server is ready',
      description: 'Always includes servers that you start by hand in a terminal.',
      schema: z.enum(['always', 'after-run', 'never']),
      default: 'always',
    });
    processes.changed.on((info) => {
      if (!info.url || info.kind === 'command') return;
      const isCertain = info.kind === 'run' && this.pageOf(info)?.isAnnounced;
      setTimeout(() => void this.open(info.processId), isCertain ? 0 : SETTLE_MS).unref();
    });
  }

  private pageOf({ processId, kind }: ProcessInfo): Port | undefined {
    const [port] = this.processes.ports.of(processId);
    const wish = this.setting.get();
    const isWanted = kind === 'run' ? wish !== 'never' : wish === 'always' && port?.isOwn && port.isAnnounced;
    return isWanted ? port : undefined;
  }

  private async open(processId: string): Promise<void> {
    try {
      await this.processes.refreshPorts();
      const info = this.processes.all.get(processId);
      const url = info?.status === 'running' && this.pageOf(info)?.url;
      if (!info || !url || this.opened.get(processId) === info.startedAt) return;
      this.opened.set(processId, info.startedAt);
      await this.show(info.projectId, url);
    } catch (error) {
      this.core.log.warn({ err: error }, "a dev server's page could not be opened");
    }
  }

  /** An agent's new tab is shown a moment before it is claimed. */
  private isDriven(tabId: string): boolean {
    const tab = this.browser.tabs.all.get(tabId);
    const isOpening = tab?.url === BLANK_URL && (tab.openedBy.kind === 'agent' || tab.openedBy.kind === 'mcp');
    return isOpening || this.driver.claims.all.get(tabId) !== undefined;
  }

  private async show(projectId: string, url: string): Promise<void> {
    const tab = this.browser.tabs.all
      .values()
      // In an attempt's space every tab has a cookie jar of its own, the one that was opened here too.
      .filter(({ context, openedBy }) => context === null || openedBy.id === 'run')
      .find((each) => each.projectId === projectId && originOf(each.url) === originOf(url));
    const spares = (tabId: string): boolean => this.isDriven(tabId);
    if (!tab) await this.browser.open({ projectId, url, spares, openedBy: { kind: 'ui', id: 'run', name: 'Run' } });
    else {
      await this.browser.show(tab.tabId, { spares });
      if (tab.failure) await this.browser.navigate(await this.browser.page(tab.tabId, { restore: false }), tab.url);
    }
  }
}
