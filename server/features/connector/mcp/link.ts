import { homedir } from 'node:os';
import type { CallToolResult, Tool as McpTool } from '@modelcontextprotocol/client';
import { type Collection, type Core, copyStart, type Dispose, type ToolContext } from '../../../core/index.ts';
import type { Connector } from '../../../protocol/agents/connectors.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import type { KeyStore } from '../../model/index.ts';
import type { Projects } from '../../project/index.ts';
import { Account } from './account.ts';
import { expand } from './launch.ts';
import type { Session } from './session.ts';
import { type Listed, registryName, wrap } from './wrap.ts';

export interface LinkParts {
  core: Core;
  keys: KeyStore;
  projects: Projects;
  all: Collection<Connector>;
}

export const CALLBACK_PATH = '/oauth/callback';
const MAX_TOOLS = 500;
const MAX_DESCRIPTION_CHARACTERS = 2000;

export function keyNamesOf(name: string): { launch: string; account: string } {
  return { launch: `connector.${name}`, account: `connector.${name}.oauth` };
}

/** One connector: its tools in the registry, from the stored list, and a session that starts at the first call. */
export class Link {
  /** The last session to be turned away for want of a sign-in. */
  refused: { session: Session; account: Account } | undefined;
  private session: Session | undefined;
  private opening: Promise<Session> | undefined;
  /** Counts the stops, so that a session that was given up changes nothing. */
  private round = 0;
  private unregister: Dispose | undefined;

  constructor(
    private readonly parts: LinkParts,
    readonly identity: Pick<Connector, 'name' | 'projectId' | 'kind' | 'summary'>,
    private listed: Listed[],
    private isEnabled: boolean,
  ) {
    parts.all.set(identity.name, { ...identity, state: isEnabled ? 'idle' : 'off', error: null, tools: [] });
    this.offer();
  }

  get view(): Connector {
    return this.parts.all.get(this.identity.name) as Connector;
  }

  /** Connects afresh. A failure is shown in `view`. `redirectUrl` is where a sign-in should return to. */
  async restart(redirectUrl?: string): Promise<Connector> {
    if (!this.isEnabled) throw new ToolError('CONFLICT', `${this.identity.name} is switched off. Switch it on first.`);
    await this.stop();
    await this.connect(redirectUrl).catch(() => {});
    if (this.view) return this.view;
    throw new ToolError('NOT_FOUND', `${this.identity.name} was removed.`);
  }

  async setEnabled(isEnabled: boolean): Promise<void> {
    this.isEnabled = isEnabled;
    this.offer();
    await this.stop();
  }

  async stop(): Promise<void> {
    const { session } = this;
    this.round++;
    this.session = this.opening = this.refused = undefined;
    this.show(this.isEnabled ? 'idle' : 'off');
    await session?.close();
  }

  private show(state: Connector['state'], error: string | null = null): void {
    this.parts.all.update(this.identity.name, { state, error });
  }

  private offer(): void {
    const { name } = this.identity;
    const tools = Object.fromEntries(
      this.listed.map((each) => [
        registryName(name, each.name),
        wrap(this.identity, each, (args, context) => this.call(each.name, args, context)),
      ]),
    );
    this.unregister?.();
    this.unregister = this.isEnabled ? this.parts.core.registry.register(tools) : undefined;
    const shown = Object.entries(tools).map(([each, { description }]) => ({ name: each, description }));
    this.parts.all.update(name, { tools: shown });
  }

  private async keep(tools: McpTool[]): Promise<void> {
    if (tools.length > MAX_TOOLS) throw new Error(`It has ${tools.length} tools, and ${MAX_TOOLS} is the most.`);
    this.listed = tools.map(({ name, description, inputSchema }) => ({
      name,
      description: copyStart(description || name, MAX_DESCRIPTION_CHARACTERS),
      inputSchema,
    }));
    this.offer();
    const data = { tools: JSON.stringify(this.listed) };
    await this.parts.core.db.connector.updateMany({ where: { name: this.identity.name }, data });
  }

  private async call(tool: string, args: Record<string, unknown>, context: ToolContext): Promise<CallToolResult> {
    // The user may have switched it off while the call waited for their leave.
    if (!this.isEnabled) throw new ToolError('NOT_FOUND', `The connector ${this.identity.name} is switched off.`);
    const session = await this.connect();
    context.signal.throwIfAborted();
    try {
      return await session.call(tool, args, context);
    } catch (error) {
      context.signal.throwIfAborted();
      // A session that the server has forgotten would fail for good. An error with a numeric code is its own answer.
      const isAnswer = typeof (error as { code?: unknown }).code === 'number';
      if (!isAnswer && this.session === session) await this.stop();
      if (session.wantsSignIn(error)) throw this.askForSignIn();
      throw new ToolError('TOOL_FAILED', `The connector ${this.identity.name} failed. ${session.explain(error)}`);
    }
  }

  private askForSignIn(): ToolError {
    this.show('needsSignIn');
    const remedy = 'The user can sign in under Connectors, in Settings.';
    return new ToolError('PERMISSION_DENIED', `The connector ${this.identity.name} needs a sign-in. ${remedy}`);
  }

  private connect(redirectUrl?: string): Promise<Session> {
    this.opening ??= this.open(redirectUrl);
    return this.opening;
  }

  private async open(wanted: string | undefined): Promise<Session> {
    const { core, keys, projects } = this.parts;
    const { name, projectId } = this.identity;
    const { round } = this;
    const isCurrent = (): boolean => round === this.round;
    let made: Link['refused'];
    this.show('starting');
    try {
      const [{ Session }, stored] = await Promise.all([import('./session.ts'), keys.get(keyNamesOf(name).launch)]);
      if (!stored) throw new Error('Its settings are missing from the key store. Remove it and add it again.');
      const launch = expand(JSON.parse(stored), core.children.environment());
      const usual = core.endpoints.url + CALLBACK_PATH;
      const account = await Account.open(keys, keyNamesOf(name).account, { wanted, usual, clientId: launch.clientId });
      if (!isCurrent()) throw new Error('It was stopped.');
      const session = new Session({
        ...{ core, name, launch, account },
        cwd: projectId ? projects.get(projectId).path : homedir(),
        onToolsChanged: (tools) => {
          if (isCurrent()) this.keep(tools).catch((error: unknown) => this.show('failed', messageOf(error)));
        },
        onClose: () => void (isCurrent() && this.view.state === 'connected' && this.stop()),
      });
      made = { session, account };
      this.session = session;
      const tools = await session.open();
      if (!isCurrent()) throw new Error('It was stopped.');
      await this.keep(tools);
      if (isCurrent()) this.show('connected');
      return session;
    } catch (error) {
      const reason = made?.session.explain(error) ?? messageOf(error);
      await made?.session.close();
      if (isCurrent()) {
        this.session = this.opening = undefined;
        if (made?.session.wantsSignIn(error)) {
          this.refused = made;
          throw this.askForSignIn();
        }
        this.show('failed', reason);
      }
      throw new ToolError('TOOL_FAILED', `The connector ${name} did not start. ${reason}`);
    }
  }
}
