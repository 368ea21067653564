import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Connection } from '../../cli/connection.ts';
import { findChromium } from '../features/browser/host/find-chromium.ts';
import type { PermissionRequest } from '../protocol/access/permissions.ts';
import type { Mode } from '../protocol/caller.ts';
import type { Instance } from '../protocol/instance.ts';
import { defer, scratchFolder } from './scratch.ts';
import { until } from './until.ts';

/** The program under test: this folder's build, unless `BERTH_TEST_BIN` names an installed `berth`. */
export const BIN = realpathSync(process.env.BERTH_TEST_BIN || 'dist/berth.cjs');

export interface StartOptions {
  /** An earlier server's data folder, to start again on it. */
  home?: string;
  /** Arguments after `serve`. With none it picks a port that the system hands to nobody during a restart. */
  args?: string[];
  env?: NodeJS.ProcessEnv;
  bin?: string;
  /** The command that runs it, for flags of Node's or a wrapper that ends in `exec`. */
  node?: [string, ...string[]];
}

export interface CliResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** None of this machine's own environment, beyond where its programs are. */
export function testEnvironment(home: string): NodeJS.ProcessEnv {
  const { PATH } = process.env;
  // Found here, since a downloaded browser is in the real home folder.
  const found = findChromium();
  const BERTH_CHROMIUM = 'path' in found ? found.path : undefined;
  return {
    PATH,
    BERTH_CHROMIUM,
    BERTH_HOME: home,
    HOME: scratchFolder(),
    SHELL: '/bin/bash',
    BERTH_KEY_STORE: 'file',
    OLLAMA_HOST: '',
    LANG: 'C.UTF-8',
  };
}

export function runCli(
  args: string[],
  env: NodeJS.ProcessEnv,
  { cwd = '/', input = '', bin = BIN } = {},
): Promise<CliResult> {
  return new Promise((done) => {
    const child = execFile(process.execPath, [bin, ...args], { env, cwd, maxBuffer: 1 << 28 }, (_, stdout, stderr) =>
      done({ exitCode: child.exitCode ?? -1, stdout, stderr }),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The built server in a process of its own, with the owner's connection to it. */
export class TestBerth {
  readonly call: Connection['call'];
  readonly attempt: Connection['attempt'];

  constructor(
    readonly instance: Instance & { loginUrl: string },
    readonly home: string,
    readonly env: NodeJS.ProcessEnv,
    private readonly child: ChildProcess,
    owner: Connection,
    readonly stderr: () => string,
  ) {
    this.call = owner.call.bind(owner);
    this.attempt = owner.attempt.bind(owner);
  }

  async openProject(
    files: Record<string, string | Uint8Array> = {},
  ): Promise<{ projectId: string; spaceId: string; path: string }> {
    const path = scratchFolder(files);
    return { ...(await this.call('project_open', { path })), path };
  }

  /** A connection with an MCP client's authority. */
  async delegate(projectId: string, mode: Mode = 'ask'): Promise<Connection & { clientId: string; token: string }> {
    const { clientId, token } = await this.call('mcp_client_create', { name: 'Test agent', projectId, mode });
    const connection = await Connection.open(this.instance.socket, token);
    defer(() => connection.close());
    return Object.assign(connection, { clientId, token });
  }

  /** Waits for a permission request. */
  nextRequest(): Promise<PermissionRequest> {
    return until(async () => (await this.call('permission_list', {})).requests[0]);
  }

  /** Waits for a permission request and answers it. */
  async answer(allow: boolean, lasts: 'once' | 'conversation' | 'project' = 'once'): Promise<PermissionRequest> {
    const request = await this.nextRequest();
    await this.call('permission_decide', { requestId: request.requestId, allow, lasts });
    return request;
  }

  cli(args: string[], options?: { cwd?: string; input?: string }): Promise<CliResult> {
    return runCli(args, this.env, options);
  }

  readLog(): string {
    const file = join(this.home, 'logs', 'berth.log');
    return existsSync(file) ? readFileSync(file, 'utf8') : '';
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    if (this.child.exitCode === null && this.child.signalCode === null) {
      this.child.kill(signal);
      await once(this.child, 'exit');
    }
    return this.child.exitCode;
  }

  /** Stops this server and starts another on the same data folder and port. */
  async restart(signal: NodeJS.Signals = 'SIGTERM'): Promise<TestBerth> {
    await this.stop(signal);
    return startBerth({ home: this.home, env: this.env, args: ['--port', new URL(this.instance.url).port] });
  }
}

/** Starts a server that is stopped when the test file ends. */
export async function startBerth({
  home = scratchFolder(),
  args = [],
  env: extra,
  bin = BIN,
  node: [program, ...flags] = [process.execPath],
}: StartOptions = {}): Promise<TestBerth> {
  const env = { ...testEnvironment(home), ...extra };
  const child = spawn(program, [...flags, bin, 'serve', ...args, '--json'], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  let errors = '';
  child.stderr.on('data', (chunk) => {
    errors += chunk;
  });
  const line = await new Promise<string>((done, fail) => {
    createInterface({ input: child.stdout }).once('line', done);
    child.once('close', () => fail(new Error(`The server did not start: ${errors}`)));
  });
  const instance = JSON.parse(line);
  if (!instance.url) throw new Error(`The server did not start: ${line}`);
  const berth = new TestBerth(instance, home, env, child, await Connection.open(instance.socket), () => errors);
  defer(() => berth.stop());
  return berth;
}
