import type { Core } from '../../../core/index.ts';
import type { Caller } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Space } from '../../../protocol/workbench/spaces.ts';
import type { Driver } from '../../driver/index.ts';
import type { Models } from '../../model/index.ts';
import type { Spaces } from '../../spaces/index.ts';
import { fetchFile } from '../files/dev-server.ts';
import { PluginContent } from '../frame/content.ts';
import type { Plugins } from '../plugins.ts';
import { aiMethods } from './ai.ts';
import { cdpMethods } from './cdp.ts';
import { Session } from './session.ts';
import { storageMethods } from './storage.ts';
import { Store } from './store.ts';

export interface Services {
  spaces: Spaces;
  driver: Driver;
  models: Models;
}

/** The plugins' open tabs. Any change to a plugin ends them, so that none outlives the authority it began with. */
export class Host {
  private readonly sessions = new Set<Session>();
  private readonly store: Store;

  constructor(
    private readonly core: Core,
    private readonly plugins: Plugins,
    private readonly services: Services,
  ) {
    this.store = new Store(core.db);
    plugins.changed.on((pluginId) => {
      for (const session of this.sessions) if (session.pluginId === pluginId) session.end();
    });
    core.onShutdown(() => {
      for (const session of this.sessions) session.end();
    });
  }

  async attach(pluginId: string, space: Space, owner: Caller): Promise<{ ticket: string; path: string }> {
    const { core, plugins, services } = this;
    const plugin = plugins.running(pluginId);
    // A frame cannot tell the workbench why it did not load.
    if (!plugin.folder) await fetchFile(new URL(plugin.source), plugin.manifest.entry);
    const content = new PluginContent(plugin, plugin.folder && plugins.pathOf(plugin.folder));
    let isOpen = false;
    const base = core.endpoints.shareContent(owner, (request, response, path) => {
      if (!isOpen) throw new ToolError('PERMISSION_DENIED', "This plugin's tab has been closed or reloaded.");
      return content.serve(request, response, base, path);
    });
    const ticket = core.endpoints.openStream(owner, (socket) => {
      if (plugins.running(pluginId) !== plugin) return socket.close();
      const session = new Session(core, plugin, space, socket);
      session.offer({
        ...storageMethods(session, this.store, core, services),
        ...cdpMethods(session, core, services.driver),
        ...aiMethods(session, services.models),
      });
      this.sessions.add(session);
      isOpen = true;
      session.signal.addEventListener('abort', () => {
        isOpen = false;
        this.sessions.delete(session);
        const isLast = ![...this.sessions].some((other) => other.pluginId === pluginId);
        if (isLast) core.permissions.delegateLeft.emit(session.caller.id);
      });
    });
    return { ticket, path: base + plugin.manifest.entry.split('/').map(encodeURIComponent).join('/') };
  }
}
