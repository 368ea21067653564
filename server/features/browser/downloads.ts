import { mkdtempSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Collection, type Core, copyStart } from '../../core/index.ts';
import type { Download } from '../../protocol/browser/browser.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Engine } from './host/engine.ts';
import type { Engines, Jar } from './host/engines.ts';
import { ignore, type SessionEvent } from './tabs/live-page.ts';
import type { Tabs } from './tabs/tabs.ts';

const MAX_KEPT = 100;

/** Files that pages send. They wait in the data folder until they are saved elsewhere or Berth stops. */
export class Downloads {
  readonly all = new Collection<Download>();
  private readonly jars = new Map<string, Jar>();
  private folder: string | undefined;

  constructor(
    private readonly core: Core,
    private readonly tabs: Tabs,
    engines: Engines,
  ) {
    // What a power cut left behind.
    this.deleteFiles();
    engines.jarSteps.push((jar) => this.prepare(jar));
    engines.started.on((engine) => this.watch(engine));
    tabs.events.on((event) => {
      if (event.type !== 'closed' || !event.tab.isPrivate) return;
      for (const { downloadId, tabId } of this.all.values()) if (tabId === event.tabId) void this.remove(downloadId);
    });
  }

  follow({ page: { tabId, jar }, cdp }: SessionEvent): void {
    cdp.on('Page.downloadWillBegin', ({ guid: downloadId, url, suggestedFilename: name }) => {
      const download: Download = {
        ...{ downloadId, tabId, url: copyStart(url, 2000), name },
        ...{ state: 'running', receivedBytes: 0, totalBytes: 0 },
      };
      this.jars.set(downloadId, jar);
      this.all.set(downloadId, download);
      this.tabs.events.emit({ type: 'download', tabId, download });
      this.trim();
    });
  }

  get(downloadId: string): Download {
    const download = this.all.get(downloadId);
    if (!download) throw new ToolError('NOT_FOUND', `There is no download ${downloadId}. Download the file again.`);
    return download;
  }

  /** Where a finished download's bytes are. */
  fileOf(downloadId: string): string {
    const { state, name } = this.get(downloadId);
    if (state !== 'done') throw new ToolError('CONFLICT', `${name} is ${state}, so it cannot be saved.`);
    if (this.jars.get(downloadId)?.engine.hosted.isShared)
      throw new ToolError('CONFLICT', `${name} is in the downloads folder of the machine that Chromium runs on.`);
    return join(this.waitingRoom(), downloadId);
  }

  /** Cancels it if it runs, and deletes its file. */
  async remove(downloadId: string): Promise<void> {
    const jar = this.jars.get(downloadId);
    if (!jar) return;
    this.all.delete(downloadId);
    this.jars.delete(downloadId);
    const { engine, browserContextId } = jar;
    await engine.cdp.send('Browser.cancelDownload', { guid: downloadId, browserContextId }).catch(ignore);
    for (const name of [downloadId, `${downloadId}.crdownload`])
      await rm(join(this.waitingRoom(), name), { force: true }).catch(ignore);
  }

  deleteFiles(): void {
    rmSync(join(this.core.paths.home, 'downloads'), { recursive: true, force: true });
  }

  /** Drops the oldest that have ended. Those that run stay, and count once they end. */
  private trim(): void {
    const all = this.all.values();
    for (const { downloadId, state } of all.slice(0, -MAX_KEPT)) if (state !== 'running') void this.remove(downloadId);
  }

  private waitingRoom(): string {
    this.folder ??= mkdtempSync(join(this.core.paths.folder('downloads'), 'run-'));
    this.core.children.deleteOnDeath(this.folder);
    return this.folder;
  }

  private prepare({ engine, browserContextId }: Jar): Promise<void> {
    const where = engine.hosted.isShared
      ? { behavior: 'default' as const }
      : { behavior: 'allowAndName' as const, downloadPath: this.waitingRoom() };
    return engine.cdp.send('Browser.setDownloadBehavior', { ...where, browserContextId, eventsEnabled: true });
  }

  private watch(engine: Engine): void {
    engine.on('Browser.downloadProgress', ({ guid, state, receivedBytes, totalBytes }) => {
      const states = { inProgress: 'running', completed: 'done', canceled: 'cancelled' } as const;
      this.all.update(guid, { state: states[state], receivedBytes, totalBytes });
      if (state !== 'inProgress') this.trim();
    });
    engine.ended.on(() => {
      for (const { downloadId, state } of this.all.values())
        if (state === 'running' && this.jars.get(downloadId)?.engine === engine)
          this.all.update(downloadId, { state: 'cancelled' });
    });
  }
}
