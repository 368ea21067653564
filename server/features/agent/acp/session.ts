import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import {
  type AuthMethod,
  client,
  type InitializeResponse,
  type McpServer,
  type NewSessionRequest,
  PROTOCOL_VERSION,
  RequestError,
  type SessionUpdate,
} from '@agentclientprotocol/sdk';
import type { Core } from '../../../core/index.ts';
import type { AcpState } from '../../../protocol/agents/agents.ts';
import { DELEGATE_TOKEN_VARIABLE } from '../../../protocol/instance.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Conversations } from '../store/conversations.ts';
import type { AcpLaunch, ConversationRecord } from '../store/record.ts';
import { SERVER_NAME } from './berth-tool.ts';
import { serveClientTools } from './client-tools.ts';
import { answerPermission } from './permission.ts';
import { Pickers } from './pickers.ts';
import { AgentProcess } from './process.ts';
import type { Program } from './program.ts';
import type { TurnUpdates } from './updates.ts';

export type AcpRecord = ConversationRecord & { launch: AcpLaunch; acp: AcpState };

const AUTH_REQUIRED = -32000;
const GREETING_MS = 90_000;

/** One conversation's ACP agent: its process, its session and its own MCP token. */
export class AcpSession {
  readonly process: AgentProcess;
  readonly greeting: Promise<InitializeResponse>;
  /** Set while a turn runs. */
  updates: TurnUpdates | undefined;
  private readonly pickers: Pickers;
  private readonly token: string;
  private opening: Promise<string> | undefined;

  constructor(
    private readonly core: Core,
    private readonly conversations: Conversations,
    private readonly record: AcpRecord,
    readonly program: Program,
  ) {
    const caller = conversations.callerOf(record);
    const { token, withdraw } = core.tokens.lend(() => (this.updates?.turn.signal.aborted ? undefined : caller));
    this.token = token;
    this.pickers = new Pickers(program.preset?.modes);
    const app = client({ name: 'Berth' })
      .onNotification('session/update', ({ params }) => this.hear(params.update))
      .onRequest('session/request_permission', ({ params }) => answerPermission(core, this.updates, params));
    serveClientTools(app, core, () => this.updates?.turn);
    this.process = new AgentProcess(
      core,
      record.acp.name,
      { ...program, env: { ...program.env, [DELEGATE_TOKEN_VARIABLE]: token } },
      app,
    );
    void this.process.exited.then(withdraw);
    this.greeting = this.greet();
  }

  /** The session's id, after resuming it or making a new one. */
  open(): Promise<string> {
    this.opening ??= this.ask(this.openSession()).catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    });
    return this.opening;
  }

  /** Awaits a request, and turns the agent's refusal into an error for the user. */
  async ask<Value>(request: Promise<Value>): Promise<Value> {
    try {
      return await this.process.answer(request);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.code !== AUTH_REQUIRED) throw this.process.explain(error);
      const { authMethods = [] } = await this.greeting;
      await this.publish({ signIn: authMethods.map(({ id, name }) => ({ id, name })) });
      const ways = authMethods.map(({ id }) => id).join(', ');
      const remedy = ways
        ? `Sign in from its pane, or with \`berth agent sign-in\` and one of: ${ways}.`
        : 'Sign in with its own command, then retry.';
      throw new ToolError(
        'PERMISSION_DENIED',
        `${this.record.acp.name} needs you to sign in. ${remedy}\n${this.process.explain(error).message}`,
      );
    }
  }

  async choose(id: string, value: string): Promise<void> {
    const sessionId = await this.open();
    await this.ask(this.pickers.set(this.process.agent, sessionId, id, value));
    await this.publish({ options: this.pickers.all });
  }

  async methodOf(methodId: string): Promise<AuthMethod> {
    const method = (await this.greeting).authMethods?.find(({ id }) => id === methodId);
    if (!method) throw new ToolError('NOT_FOUND', `${this.record.acp.name} has no way to sign in named "${methodId}".`);
    return method;
  }

  publish(fields: Partial<AcpState>): Promise<void> {
    return this.conversations.save(this.record, { acp: { ...this.record.acp, ...fields } });
  }

  private async greet(): Promise<InitializeResponse> {
    const { process } = this;
    const request = process.agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: { fs: { readTextFile: true, writeTextFile: true }, terminal: true, auth: { terminal: true } },
    });
    const silence = delay(GREETING_MS, undefined, { ref: false }).then(() =>
      Promise.reject(process.failure('did not answer. Check that its command speaks ACP.')),
    );
    const greeting = await process.answer(Promise.race([request, silence]));
    void process.endIfHung();
    if (greeting.protocolVersion === PROTOCOL_VERSION) return greeting;
    throw process.failure(`speaks version ${greeting.protocolVersion} of ACP, and Berth speaks ${PROTOCOL_VERSION}.`);
  }

  private mcpServer(speaksHttp: boolean): McpServer {
    const { endpoints, paths } = this.core;
    if (speaksHttp)
      return {
        type: 'http',
        name: SERVER_NAME,
        url: `${endpoints.url}/mcp`,
        headers: [{ name: 'Authorization', value: `Bearer ${this.token}` }],
      };
    const env = [
      { name: 'BERTH_HOME', value: paths.home },
      { name: DELEGATE_TOKEN_VARIABLE, value: this.token },
    ];
    return {
      name: SERVER_NAME,
      command: process.execPath,
      args: [join(paths.install, 'dist', 'berth.cjs'), 'mcp'],
      env,
    };
  }

  private async openSession(): Promise<string> {
    const { agent } = this.process;
    const { launch, acp } = this.record;
    const { agentCapabilities: can = {} } = await this.greeting;
    const setup: NewSessionRequest = {
      cwd: this.program.cwd,
      mcpServers: [this.mcpServer(can.mcpCapabilities?.http === true)],
      _meta: this.program.meta ?? null,
    };
    const method = can.sessionCapabilities?.resume ? 'session/resume' : can.loadSession ? 'session/load' : undefined;
    let { sessionId } = launch;
    // A session that the agent has lost is replaced, and the next prompt recounts the conversation.
    const resumed =
      sessionId &&
      method &&
      (await agent.request(method, { sessionId, ...setup }).then(
        (answer) => answer ?? {},
        () => undefined,
      ));
    if (resumed && sessionId) this.pickers.open(resumed);
    else {
      const session = await agent.request('session/new', setup);
      sessionId = session.sessionId;
      Object.assign(launch, { sessionId, heardSeq: 0 });
      this.pickers.open(session);
    }
    for (const { id, value } of acp.options) {
      const isLost = this.pickers.all.some((picker) => picker.id === id && picker.value !== value);
      if (isLost) await this.pickers.set(agent, sessionId, id, value).catch(() => {});
    }
    await this.pickers.leaveUnsafeMode(agent, sessionId);
    if (this.program.preset?.needsTitle)
      await agent.request('session/set_title', { sessionId, title: this.record.title });
    await this.publish({ options: this.pickers.all, signIn: [] });
    return sessionId;
  }

  private hear(update: SessionUpdate): void {
    const { record, conversations, pickers } = this;
    if (update.sessionUpdate === 'usage_update')
      conversations.show(record, { context: { usedTokens: update.used, sizeTokens: update.size } });
    else if (update.sessionUpdate === 'config_option_update' || update.sessionUpdate === 'current_mode_update') {
      if ('configOptions' in update) pickers.configure(update.configOptions);
      else pickers.noteMode(update.currentModeId);
      conversations.show(record, { acp: { ...record.acp, options: pickers.all } });
    } else this.updates?.hear(update);
  }
}
