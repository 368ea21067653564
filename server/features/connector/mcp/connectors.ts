import { Collection, type Core } from '../../../core/index.ts';
import type { Connector } from '../../../protocol/agents/connectors.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { KeyStore } from '../../model/index.ts';
import type { Projects } from '../../project/index.ts';
import { type Launch, outlineOf } from './launch.ts';
import { keyNamesOf, Link, type LinkParts } from './link.ts';

const MAX_CONNECTORS = 50;

/** The outside MCP servers that the user has added. */
export class Connectors {
  readonly all = new Collection<Connector>();
  private readonly links = new Map<string, Link>();
  private readonly parts: LinkParts;

  constructor(core: Core, keys: KeyStore, projects: Projects) {
    this.parts = { core, keys, projects, all: this.all };
  }

  async load(): Promise<void> {
    for (const { tools, isEnabled, ...identity } of await this.parts.core.db.connector.findMany()) {
      this.links.set(identity.name, new Link(this.parts, identity as Link['identity'], JSON.parse(tools), isEnabled));
    }
  }

  get(name: string): Link {
    const link = this.links.get(name);
    if (link) return link;
    throw new ToolError('NOT_FOUND', `There is no connector "${name}". \`berth connector list\` shows them.`);
  }

  /** Starts it once, to learn its tools. One that does not start is not kept. */
  async add(name: string, launch: Launch, projectId: string | null, signal: AbortSignal): Promise<Connector> {
    const { core, keys, projects } = this.parts;
    if (projectId) projects.get(projectId);
    if (this.links.has(name)) throw new ToolError('CONFLICT', `There is already a connector named ${name}.`);
    if (this.links.size >= MAX_CONNECTORS)
      throw new ToolError('LIMIT_EXCEEDED', `There are ${MAX_CONNECTORS} connectors. Remove one first.`);
    const identity = { name, projectId, ...outlineOf(launch) };
    const link = new Link(this.parts, identity, [], true);
    const stop = (): void => void link.stop();
    this.links.set(name, link);
    signal.addEventListener('abort', stop);
    try {
      await keys.delete(keyNamesOf(name).account);
      await keys.set(keyNamesOf(name).launch, JSON.stringify(launch));
      await core.db.connector.create({ data: { ...identity, isEnabled: true, tools: '[]' } });
      signal.throwIfAborted();
      const connector = await link.restart();
      signal.throwIfAborted();
      if (connector.error) throw new ToolError('TOOL_FAILED', `${name} did not start. ${connector.error}`);
      return connector;
    } catch (error) {
      if (this.links.get(name) === link) await this.remove(name);
      throw error;
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  async setEnabled(name: string, isEnabled: boolean): Promise<void> {
    const link = this.get(name);
    await this.parts.core.db.connector.update({ where: { name }, data: { isEnabled } });
    await link.setEnabled(isEnabled);
  }

  async signOut(name: string): Promise<Connector> {
    const link = this.get(name);
    await link.stop();
    await this.parts.keys.delete(keyNamesOf(name).account);
    return link.view.state === 'off' ? link.view : link.restart();
  }

  /** Its grants go too, or another server of the same name would inherit them. */
  async remove(name: string): Promise<void> {
    const { core, keys } = this.parts;
    await this.get(name).setEnabled(false);
    await core.permissions.grants.revokeWhere(
      ({ kind, target }) => kind === 'tool' && target.startsWith(`ext_${name}_`),
    );
    await core.db.connector.deleteMany({ where: { name } });
    this.links.delete(name);
    this.all.delete(name);
    for (const key of Object.values(keyNamesOf(name))) await keys.delete(key);
  }

  async removeOf(projectId: string): Promise<void> {
    for (const each of this.all.values()) if (each.projectId === projectId) await this.remove(each.name);
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.links.values()].map((link) => link.stop()));
  }
}
