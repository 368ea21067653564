import type { ChildProcess } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { basename } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  CancellationTokenSource,
  createMessageConnection,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';
import type { InitializeResult, RegistrationParams, ServerCapabilities } from 'vscode-languageserver-protocol';
import { type Core, watchForHang } from '../../../core/index.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import { abortable } from '../waiting.ts';
import { CAPABILITIES } from './capabilities.ts';
import type { Launch, ServerDefinition } from './catalogue.ts';

const START_MS = 60_000;
const HUNG_MS = 20_000;
/** ContentModified and ServerCancelled: a change overtook the request, and the protocol has the client ask again. */
const OVERTAKEN = [-32801, -32802];
const MAX_RETRIES = 20;
const RETRY_MS = 100;
const KEPT_ERROR_CHARACTERS = 600;

/** One run of a language server, and the protocol's housekeeping. */
export class Connection {
  readonly rpc: MessageConnection;
  capabilities: ServerCapabilities = {};
  /** Aborts, with the cause, when the process has ended. */
  readonly ended: AbortSignal;
  /** Resolves if the server, once started, offers to be asked for diagnostics. */
  readonly offersPull: Promise<void>;
  private readonly ending = new AbortController();
  private readonly child: ChildProcess;
  private lastWords = '';

  constructor(
    private readonly core: Core,
    private readonly definition: ServerDefinition,
    { file, args, env }: Launch,
    private readonly root: string,
  ) {
    this.ended = this.ending.signal;
    // Each request under way listens, so more than Node's ten are no sign of a leak.
    setMaxListeners(Infinity, this.ended);
    // Not in the project, where a program that it starts, such as python, would pick up the project's modules.
    const cwd = definition.runsProjectCode ? root : core.paths.folder('language');
    this.child = core.children.spawn(file, args, { cwd, env, stdio: 'pipe' });
    this.child.stdin?.on('error', () => {});
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.lastWords = (this.lastWords + text).slice(-KEPT_ERROR_CHARACTERS);
    });
    this.child.once('error', (error) => this.end(error.message));
    this.child.once('exit', (code, signal) => this.end(`${signal ?? `exit code ${code}`}. ${this.lastWords.trim()}`));
    this.rpc = createMessageConnection(
      new StreamMessageReader(this.child.stdout as Readable),
      new StreamMessageWriter(this.child.stdin as Writable),
    );
    this.offersPull = new Promise((resolve) => this.answerRequests(resolve));
    this.rpc.listen();
  }

  async initialize(): Promise<void> {
    const { initializationOptions, settings } = this.definition;
    const result = await this.request<InitializeResult>(
      'initialize',
      {
        processId: process.pid,
        clientInfo: { name: 'Berth' },
        rootUri: pathToFileURL(this.root).href,
        workspaceFolders: this.folders(),
        capabilities: CAPABILITIES,
        initializationOptions,
      },
      AbortSignal.timeout(START_MS),
    );
    this.capabilities = { ...result.capabilities };
    this.notify('initialized', {});
    this.notify('workspace/didChangeConfiguration', { settings: settings ?? {} });
  }

  async request<Result>(method: string, params: unknown, signal?: AbortSignal, retries = MAX_RETRIES): Promise<Result> {
    this.ended.throwIfAborted();
    signal?.throwIfAborted();
    const source = new CancellationTokenSource();
    try {
      return await abortable(this.rpc.sendRequest<Result>(method, params, source.token), signal, this.ended);
    } catch (error) {
      this.ended.throwIfAborted();
      if (!signal?.aborted && error instanceof ResponseError && OVERTAKEN.includes(error.code) && retries > 0) {
        await delay(RETRY_MS);
        return this.request(method, params, signal, retries - 1);
      }
      if (!signal?.aborted)
        throw new ToolError('TOOL_FAILED', `${this.definition.name}: ${messageOf(error).split('\n', 2).join(' ')}`, {
          cause: error,
        });
      source.cancel();
      throw error;
    }
  }

  /**
   * Ends the server if it hangs. The protocol has it refuse a `$/` request that it does not know; one that ignores the
   * first is left alone.
   */
  async endIfHung(ping = (): Promise<unknown> => this.request('$/ping', {})): Promise<void> {
    await ping().catch(() => {});
    if (this.ended.aborted) return;
    const stop = watchForHang({
      patienceMs: HUNG_MS,
      ping,
      isBusy: () => this.core.children.isBusy(this.child.pid),
      onHang: () => this.end(`it gave no answer for ${HUNG_MS / 1000} s.`),
    });
    this.ended.addEventListener('abort', stop);
  }

  notify(method: string, params: unknown): void {
    // A write fails only when the process has ended, which is reported by itself.
    if (!this.ended.aborted) (async () => this.rpc.sendNotification(method, params))().catch(() => {});
  }

  end(cause: string): void {
    if (this.ended.aborted) return;
    this.ending.abort(new ToolError('TOOL_FAILED', `${this.definition.name} stopped: ${cause.trim()}`));
    this.rpc.dispose();
    if (this.child.pid !== undefined) void this.core.children.end(this.child.pid);
  }

  private folders(): { uri: string; name: string }[] {
    return [{ uri: pathToFileURL(this.root).href, name: basename(this.root) }];
  }

  private answerRequests(onPullOffered: () => void): void {
    const { rpc, definition } = this;
    const settingAt = (section = ''): unknown =>
      definition.settings?.[section] ??
      section
        .split('.')
        .reduce<unknown>((value, key) => (value as Record<string, unknown>)?.[key], definition.settings);
    rpc.onRequest('workspace/configuration', ({ items }: { items: { section?: string }[] }) =>
      items.map(({ section }) => settingAt(section) ?? null),
    );
    rpc.onRequest('workspace/workspaceFolders', () => this.folders());
    rpc.onRequest('client/registerCapability', ({ registrations }: RegistrationParams) => {
      if (registrations.some(({ method }) => method === 'textDocument/diagnostic')) {
        this.capabilities.diagnosticProvider = { interFileDependencies: true, workspaceDiagnostics: false };
        onPullOffered();
      }
      return null;
    });
    for (const method of [
      'client/unregisterCapability',
      'window/workDoneProgress/create',
      'window/showMessageRequest',
    ]) {
      rpc.onRequest(method, () => null);
    }
  }
}
