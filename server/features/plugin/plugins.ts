import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import { Collection, type Core, Emitter, newId } from '../../core/index.ts';
import type { Manifest, Plugin } from '../../protocol/access/plugin.ts';
import { itemsOf, narrow, type PluginAccess } from '../../protocol/access/plugin-access.ts';
import { ToolError } from '../../protocol/result.ts';

/** A plugin as it is stored. `approved` is all that is ever consulted for its authority. */
export interface Installed {
  manifest: Manifest;
  source: string;
  /** Null when the dev server at `source` serves its files. */
  folder: string | null;
  reviewed: string[] | null;
  approved: PluginAccess;
  enabled: boolean;
}

/** In a caller's id, a dot would start the name of a session. */
export const callerIdOf = (pluginId: string): string => `plugin_${pluginId.replaceAll('.', '_')}`;

function describe({ manifest, source, folder, reviewed, approved, enabled }: Installed): Plugin {
  const { id: pluginId, name, version, description = '', commands, namespaces, capabilities } = manifest;
  const unreviewed = itemsOf(manifest).filter((item) => !reviewed?.includes(item));
  const status = !reviewed || unreviewed.length > 0 ? 'needs-approval' : enabled ? 'enabled' : 'disabled';
  return {
    ...{ pluginId, name, version, status, description, source, isServedLive: folder === null, commands },
    ...{ requested: { namespaces, capabilities }, approved, unreviewed, revision: newId('revision') },
  };
}

/** The installed plugins, and what the user approved for each. Changes take turns, and are stored before they show. */
export class Plugins {
  readonly all = new Collection<Plugin>();
  /** Fires with the id of a plugin whose files or authority changed. */
  readonly changed = new Emitter<string>();
  private readonly installed = new Map<string, Installed>();
  private readonly turn = new Mutex();

  constructor(private readonly core: Core) {}

  async load(): Promise<void> {
    for (const { manifest, reviewed, approved, source, folder, enabled } of await this.core.db.plugin.findMany()) {
      const parsed = { manifest: JSON.parse(manifest), approved: JSON.parse(approved) };
      this.show({ ...parsed, reviewed: reviewed === null ? null : JSON.parse(reviewed), source, folder, enabled });
    }
  }

  get(pluginId: string): Installed {
    const plugin = this.installed.get(pluginId);
    if (plugin) return plugin;
    throw new ToolError('NOT_FOUND', `There is no plugin ${pluginId}. \`berth plugin list\` shows those installed.`);
  }

  /** Throws unless the plugin may run. */
  running(pluginId: string): Installed {
    const plugin = this.get(pluginId);
    this.checkIsReviewed(plugin);
    if (plugin.enabled) return plugin;
    throw new ToolError(
      'PERMISSION_DENIED',
      `${plugin.manifest.name} is disabled. Enable it in Settings, under Plugins.`,
    );
  }

  pathOf(folder = ''): string {
    return join(this.core.paths.home, 'plugins', folder);
  }

  /** A version gets a folder of its own, so the old one serves until the row names the new. */
  install(given: string, signal: AbortSignal): Promise<Plugin> {
    return this.turn.runExclusive(async () => {
      const { fetchPlugin } = await import('./files/sources.ts');
      const name = newId('files');
      try {
        const { manifest, source, isServedLive } = await fetchPlugin(this.core, given, this.pathOf(name), signal);
        signal.throwIfAborted();
        const earlier = this.installed.get(manifest.id);
        return await this.save({
          manifest,
          source,
          folder: isServedLive ? null : name,
          reviewed: earlier?.reviewed?.filter((item) => itemsOf(manifest).some((each) => each === item)) ?? null,
          approved: narrow(manifest, earlier ? itemsOf(earlier.approved) : []),
          enabled: earlier?.enabled ?? false,
        });
      } finally {
        await this.sweep();
      }
    });
  }

  /** Replaces what is approved. A decision on new requests also enables the plugin. */
  approve(pluginId: string, access: PluginAccess | 'all'): Promise<Plugin> {
    return this.turn.runExclusive(() => {
      const plugin = this.get(pluginId);
      const requests = itemsOf(plugin.manifest);
      const items = access === 'all' ? requests : itemsOf(access);
      const extra = items.find((item) => !requests.includes(item));
      if (extra) {
        const asked = requests.join(', ') || 'nothing';
        throw new ToolError(
          'VALIDATION_ERROR',
          `${plugin.manifest.name} did not ask for ${extra}. It asks for: ${asked}.`,
        );
      }
      const enabled = plugin.enabled || this.all.get(pluginId)?.status === 'needs-approval';
      return this.save({ ...plugin, reviewed: requests, approved: narrow(plugin.manifest, items), enabled });
    });
  }

  setEnabled(pluginId: string, enabled: boolean): Promise<Plugin> {
    return this.turn.runExclusive(() => {
      const plugin = this.get(pluginId);
      if (enabled) this.checkIsReviewed(plugin);
      return this.save({ ...plugin, enabled });
    });
  }

  uninstall(pluginId: string): Promise<void> {
    return this.turn.runExclusive(async () => {
      this.get(pluginId);
      const { db, permissions } = this.core;
      await db.plugin.delete({ where: { pluginId } });
      this.installed.delete(pluginId);
      this.all.delete(pluginId);
      this.changed.emit(pluginId);
      await Promise.all([
        db.pluginValue.deleteMany({ where: { pluginId } }),
        permissions.grants.revokeHeldOnlyBy(callerIdOf(pluginId)),
        this.sweep(),
      ]);
    });
  }

  private checkIsReviewed({ manifest: { id, name } }: Installed): void {
    if (this.all.get(id)?.status !== 'needs-approval') return;
    throw new ToolError(
      'PERMISSION_DENIED',
      `${name} needs your approval first. Give it in Settings, under Plugins, or with \`berth plugin approve\`.`,
    );
  }

  private async save(plugin: Installed): Promise<Plugin> {
    const pluginId = plugin.manifest.id;
    const row = {
      ...plugin,
      pluginId,
      manifest: JSON.stringify(plugin.manifest),
      reviewed: plugin.reviewed && JSON.stringify(plugin.reviewed),
      approved: JSON.stringify(plugin.approved),
    };
    await this.core.db.plugin.upsert({ where: { pluginId }, create: row, update: row });
    return this.show(plugin);
  }

  private show(plugin: Installed): Plugin {
    const described = describe(plugin);
    this.installed.set(described.pluginId, plugin);
    this.all.set(described.pluginId, described);
    this.changed.emit(described.pluginId);
    return described;
  }

  /** Removes every folder that no plugin names: old versions, and what a refused or interrupted install wrote. */
  private async sweep(): Promise<void> {
    const kept = [...this.installed.values()].map(({ folder }) => folder);
    for (const name of await readdir(this.pathOf()).catch(() => [])) {
      if (!kept.includes(name)) await rm(this.pathOf(name), { recursive: true, force: true });
    }
  }
}
