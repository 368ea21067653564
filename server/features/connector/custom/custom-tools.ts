import { Mutex } from 'async-mutex';
import { Collection, type Core, type Dispose } from '../../../core/index.ts';
import type { CustomTool } from '../../../protocol/agents/connectors.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { KeyStore } from '../../model/index.ts';
import type { Projects } from '../../project/index.ts';
import { checkAddress } from './http.ts';
import { httpTool, shellTool } from './make-tool.ts';

const MAX_TOOLS = 100;

function originOf(tool: CustomTool | undefined): string | undefined {
  return URL.parse(tool?.url ?? '')?.origin;
}

/** The shell and HTTP tools that the user has defined. */
export class CustomTools {
  readonly all = new Collection<CustomTool>();
  private readonly registered = new Map<string, Dispose>();
  private readonly changing = new Mutex();

  constructor(
    private readonly core: Core,
    private readonly keys: KeyStore,
    private readonly projects: Projects,
  ) {}

  async load(): Promise<void> {
    for (const { definition } of await this.core.db.customTool.findMany()) this.offer(JSON.parse(definition));
  }

  /** Without `headers`, the stored ones stay for as long as the origin does. */
  save(tool: CustomTool, headers: Record<string, string> | undefined): Promise<void> {
    const { name, command, url, parameters } = tool;
    if (!command === !url) throw new ToolError('VALIDATION_ERROR', 'Give either command or url.');
    if (url) checkAddress(tool);
    if (new Set(parameters.map((each) => each.name)).size < parameters.length)
      throw new ToolError('VALIDATION_ERROR', 'Two arguments have the same name.');
    return this.changing.runExclusive(async () => {
      const before = this.all.get(name);
      if (!before && this.registered.size >= MAX_TOOLS)
        throw new ToolError('LIMIT_EXCEEDED', `There are ${MAX_TOOLS} tools of your own. Remove one first.`);
      if (headers) await this.keys.set(`custom.${name}`, JSON.stringify(headers));
      else if (originOf(before) !== originOf(tool)) await this.keys.delete(`custom.${name}`);
      const definition = JSON.stringify(tool);
      await this.core.db.customTool.upsert({ where: { name }, create: { name, definition }, update: { definition } });
      await this.withdraw(name);
      this.offer(tool);
    });
  }

  remove(name: string): Promise<void> {
    return this.changing.runExclusive(async () => {
      if (!this.all.get(name)) throw new ToolError('NOT_FOUND', `You have defined no tool "${name}".`);
      await this.core.db.customTool.delete({ where: { name } });
      await this.withdraw(name);
      this.all.delete(name);
      await this.keys.delete(`custom.${name}`);
    });
  }

  private offer(definition: CustomTool): void {
    const { name, command } = definition;
    const tool = command
      ? shellTool(this.core, this.projects, definition)
      : httpTool(definition, async () => JSON.parse((await this.keys.get(`custom.${name}`)) ?? '{}'));
    this.registered.set(name, this.core.registry.register({ [`custom_${name}`]: tool }));
    this.all.set(name, definition);
  }

  /** Leave was given for what the tool did then, so its grants go with it. */
  private withdraw(name: string): Promise<void> {
    this.registered.get(name)?.();
    this.registered.delete(name);
    return this.core.permissions.grants.revokeWhere(
      ({ kind, target }) => kind === 'tool' && target === `custom_${name}`,
    );
  }
}
