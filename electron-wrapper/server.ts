import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter, dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { ToolOutput } from '../server/api.ts';
import { contentOf } from '../server/protocol/result.ts';
import { type Attachment, attach } from './relay/attachment.ts';
import type { Views } from './relay/views.ts';

const RETRY_MS = 2000;
const SHELL_PATIENCE_MS = 5000;

type Admission = ToolOutput<'desktop_attach'>;

/** An app that the desktop starts has none of what the user's shell adds to PATH. Berth's own Node comes last. */
export async function environmentFor(node: string, env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const name = Object.keys(env).find((each) => each.toUpperCase() === 'PATH') ?? 'PATH';
  const { SHELL, TERM } = env;
  const printed = await new Promise<string>((resolve) => {
    if (!SHELL || TERM) return resolve('');
    const options = { env, timeout: SHELL_PATIENCE_MS, killSignal: 'SIGKILL' } as const;
    execFile(SHELL, ['-i', '-l', '-c', 'echo; /usr/bin/env'], options, (_, stdout) => resolve(stdout)).stdin?.end();
  });
  const path = /^PATH=(.+)$/m.exec(printed)?.[1] ?? env[name];
  return { ...env, [name]: [path, dirname(node)].filter(Boolean).join(delimiter) };
}

/** The server, reached through the `berth` command. The wrapper itself holds no token. */
export class Server {
  private attachment: Attachment | undefined;
  private isLeaving = false;

  constructor(
    private readonly node: string,
    private readonly cli: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** What the command prints. */
  run(...args: string[]): Promise<string> {
    return new Promise((resolve, reject) => {
      const options = { env: this.env, cwd: homedir(), windowsHide: true };
      execFile(this.node, [this.cli, ...args], options, (error, stdout, stderr) =>
        error ? reject(new Error(stderr.trim() || error.message)) : resolve(stdout.trim()),
      );
    });
  }

  /** Finds or starts the server, opens a folder or file in it, and gives a link that signs a window in. */
  link(path?: string): Promise<string> {
    return this.run('desktop-link', ...(path ? [path] : []));
  }

  /** Hosts the server's tabs, and again whenever it has restarted. A server that the user stops is left stopped. */
  async host(viewsFor: (profilesFolder: string) => Views, onReturn: (url: string) => void): Promise<void> {
    const join = async (): Promise<string> => {
      const printed = await this.run('call', 'desktop_attach', '--json');
      const admission = contentOf(JSON.parse(printed)) as Admission;
      this.attachment = await attach(admission, viewsFor(admission.profilesFolder));
      if (this.isLeaving) await this.attachment.detach();
      return admission.url;
    };
    const stay = async (): Promise<void> => {
      while (!this.isLeaving) {
        await this.attachment?.ended;
        await delay(RETRY_MS, undefined, { ref: false });
        if (!this.isLeaving) await join().then(onReturn, () => {});
      }
    };
    // Until it succeeds, tabs are streamed as in any browser.
    await join().catch((error: unknown) => console.error('Tabs are not native yet:', error));
    void stay();
  }

  /** The server keeps running, with its terminals and agents. */
  async leave(): Promise<void> {
    this.isLeaving = true;
    await this.attachment?.detach();
  }
}
