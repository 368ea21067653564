import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { Readable, Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { type ClientApp, type ClientContext, ndJsonStream, RequestError } from '@agentclientprotocol/sdk';
import { type Core, redactText, watchForHang } from '../../../core/index.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import type { Program } from './program.ts';

const KEPT_STDERR = 4000;
const HUNG_MS = 60_000;
/** The protocol has an agent refuse an extension that it does not know, even while it waits for its model. */
const PING = '_berth/ping';
const SECRET_VARIABLE = /KEY|TOKEN|SECRET|PASS/i;
const MIN_SECRET_LENGTH = 8;

/** A running ACP agent and the connection to it. */
export class AgentProcess {
  readonly agent: ClientContext;
  /** Resolves to an error that says how it ended. */
  readonly exited: Promise<ToolError>;
  private readonly child: ChildProcessWithoutNullStreams;
  private stderr = '';
  private awaited = 0;
  private isHung = false;

  constructor(
    private readonly core: Core,
    private readonly name: string,
    private readonly program: Program,
    app: ClientApp,
  ) {
    const { executable, args, env, cwd } = program;
    const child = core.children.spawn(executable, args, {
      env,
      cwd,
      shell: executable.endsWith('.cmd'),
    }) as ChildProcessWithoutNullStreams;
    this.child = child;
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      if (!text.includes(PING)) this.stderr = (this.stderr + text).slice(-KEPT_STDERR);
    });
    // What it left running would hold its pipes open.
    child.once('exit', () => void this.end());
    this.exited = new Promise((resolve) => {
      child.once('error', (error) =>
        resolve(this.failure(`could not be started (${error.message}). Check its command.`)),
      );
      child.once('close', (code, signal) => {
        const how = this.isHung ? 'answering, and was ended' : `with ${signal ?? `exit code ${code}`}`;
        resolve(this.failure(`stopped ${how}. Send a message to start it again.`));
      });
    });
    const connection = app.connect(
      ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>),
    );
    this.agent = connection.agent;
    void connection.closed.then(() => this.end());
  }

  /** Awaits a request to the agent. If the agent dies instead, the error says so and carries its stderr. */
  async answer<Value>(request: Promise<Value>): Promise<Value> {
    this.awaited++;
    try {
      return await Promise.race([request, this.exited.then((error) => Promise.reject(error))]);
    } catch (error) {
      throw error instanceof RequestError || error instanceof ToolError ? error : await this.exited;
    } finally {
      this.awaited--;
    }
  }

  /** Ends the agent if it hangs while it is waited for. One that ignores the first ping is left alone. */
  async endIfHung(): Promise<void> {
    const ping = (): Promise<unknown> => this.agent.request(PING, {});
    await ping().catch(() => {});
    const stop = watchForHang({
      patienceMs: HUNG_MS,
      ping,
      isInDoubt: () => this.awaited > 0,
      isBusy: () => this.core.children.isBusy(this.child.pid),
      onHang: () => {
        this.isHung = true;
        void this.end(0);
      },
    });
    await this.exited.then(stop);
  }

  /** An error that the agent answered with, for the user. */
  explain(error: RequestError): ToolError {
    const detail = error.data === undefined ? '' : `\n${JSON.stringify(error.data).slice(0, KEPT_STDERR)}`;
    return new ToolError('TOOL_FAILED', this.scrub(`${this.name} failed: ${messageOf(error)}${detail}`));
  }

  failure(what: string): ToolError {
    return new ToolError(
      'TOOL_FAILED',
      this.scrub(`${this.name} ${what}\n${stripVTControlCharacters(this.stderr)}`.trim()),
    );
  }

  async end(graceMs?: number): Promise<void> {
    if (this.child.pid !== undefined) await this.core.children.end(this.child.pid, graceMs);
  }

  private scrub(text: string): string {
    const secrets = Object.entries(this.program.env).flatMap(([name, value = '']) =>
      SECRET_VARIABLE.test(name) && value.length >= MIN_SECRET_LENGTH ? [value] : [],
    );
    return redactText(secrets.reduce((result, secret) => result.replaceAll(secret, '[key]'), text));
  }
}
