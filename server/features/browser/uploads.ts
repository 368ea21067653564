import { mkdtempSync, rmSync } from 'node:fs';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Core } from '../../core/index.ts';
import type { Tabs } from './tabs/tabs.ts';

/** Files that are given to pages, kept where Chromium can read them until their tab closes or Berth ends. */
export class Uploads {
  private folder: string | undefined;

  constructor(
    private readonly core: Core,
    tabs: Tabs,
  ) {
    // What a power cut left behind.
    this.deleteFiles();
    tabs.events.on(({ type, tabId }) => {
      if (type === 'closed' && this.folder) rmSync(join(this.folder, tabId), { recursive: true, force: true });
    });
  }

  /** The path for a new file of this name. */
  async place(tabId: string, name: string): Promise<string> {
    this.folder ??= mkdtempSync(join(this.core.paths.folder('uploads'), 'run-'));
    this.core.children.deleteOnDeath(this.folder);
    await mkdir(join(this.folder, tabId), { recursive: true });
    return join(await mkdtemp(join(this.folder, tabId, 'file-')), name);
  }

  async store(tabId: string, { name, base64 }: { name: string; base64: string }): Promise<string> {
    const path = await this.place(tabId, name);
    await writeFile(path, base64, 'base64');
    return path;
  }

  deleteFiles(): void {
    rmSync(join(this.core.paths.home, 'uploads'), { recursive: true, force: true });
  }
}
