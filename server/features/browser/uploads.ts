import { rmSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Core } from '../../core/index.ts';
import type { Tabs } from './tabs/tabs.ts';

/** Files from the user's machine, kept where Chromium can read them until their tab closes. */
export class Uploads {
  private readonly root: string;
  private isSwept = false;

  constructor(
    private readonly core: Core,
    tabs: Tabs,
  ) {
    this.root = join(core.paths.home, 'uploads');
    tabs.events.on(({ type, tabId }) => type === 'closed' && this.deleteFiles(tabId));
  }

  async store(tabId: string, { name, base64 }: { name: string; base64: string }): Promise<string> {
    if (!this.isSwept) this.deleteFiles();
    this.isSwept = true;
    const path = join(await mkdtemp(join(this.core.paths.folder('uploads', tabId), 'file-')), name);
    await writeFile(path, base64, 'base64');
    return path;
  }

  deleteFiles(tabId = ''): void {
    rmSync(join(this.root, tabId), { recursive: true, force: true });
  }
}
