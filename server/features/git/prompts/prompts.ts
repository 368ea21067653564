import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Collection, type Core, newId, newSecret, redactText } from '../../../core/index.ts';
import type { GitPrompt } from '../../../protocol/git/git.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import { ASKPASS_SCRIPT, GPG_SCRIPT } from './scripts.ts';

type Routing = Record<'env' | 'config', Record<string, string>>;

interface Asker {
  origin: string;
  sockets: Set<Socket>;
  /** Why a question got no answer. */
  failure?: string;
}

const PATIENCE_MS = 5 * 60_000;
const MAX_QUESTION_LENGTH = 2000;
const OPEN_QUESTION = /^Username for |\(yes\/no/;

/** Carries the questions of git and ssh to the workbench, and the answers back. No answer is kept. */
export class Prompts {
  readonly all = new Collection<GitPrompt>({
    onSubscribe: () => {
      this.windows++;
      return () => void this.windows--;
    },
  });
  private windows = 0;
  private readonly askers = new Map<string, Asker>();
  private readonly waiting = new Map<string, (answer: string | undefined) => void>();
  private listening: Promise<Routing> | undefined;

  constructor(private readonly core: Core) {}

  /** Gives `work` the environment and settings under which git asks through Berth. */
  async during<Value>(origin: string, work: (routing: Routing) => Promise<Value>): Promise<Value> {
    this.listening ??= this.listen();
    const key = newSecret();
    const asker: Asker = { origin, sockets: new Set() };
    this.askers.set(key, asker);
    try {
      const { env, config } = await this.listening;
      return await work({ env: { ...env, BERTH_ASKPASS_KEY: key }, config });
    } catch (error) {
      if (!asker.failure) throw error;
      throw new ToolError('TOOL_FAILED', `${asker.failure}\n${messageOf(error)}`, { cause: error });
    } finally {
      this.askers.delete(key);
      for (const socket of asker.sockets) socket.destroy();
    }
  }

  answer(promptId: string, answer: string | undefined): void {
    const settle = this.waiting.get(promptId);
    if (!settle) throw new ToolError('NOT_FOUND', 'Git no longer waits for that answer.');
    settle(answer);
  }

  private async listen(): Promise<Routing> {
    const { paths } = this.core;
    const script = join(paths.folder('git'), 'askpass.sh');
    const gpg = join(paths.folder('git'), 'gpg.sh');
    const isPipe = process.platform === 'win32';
    const address = isPipe ? `${paths.socket}-askpass` : join(paths.socket, '..', 'ask.sock');
    await writeFile(script, ASKPASS_SCRIPT, { mode: 0o700 });
    await writeFile(gpg, GPG_SCRIPT, { mode: 0o700 });
    if (!isPipe) await rm(address, { force: true });
    const server = createServer((socket) => {
      createInterface({ input: socket })
        .on('error', () => socket.destroy())
        .once('line', (line) => this.ask(socket, line));
    });
    await once(server.listen(address), 'listening');
    this.core.onShutdown(() => void server.close());
    const env = {
      GIT_ASKPASS: script,
      SSH_ASKPASS: script,
      SSH_ASKPASS_REQUIRE: 'force',
      BERTH_ASKPASS_NODE: process.execPath,
      BERTH_ASKPASS_ENTRY: paths.entry('askpass'),
      BERTH_ASKPASS_SOCKET: address,
    };
    return { env, config: { 'gpg.openpgp.program': gpg } };
  }

  private ask(socket: Socket, line: string): void {
    const [key = '', encoded] = line.split(' ');
    const asker = this.askers.get(key);
    if (!asker || asker.failure) return void socket.end();
    const asked = Buffer.from(encoded ?? '', 'base64')
      .toString()
      .slice(0, MAX_QUESTION_LENGTH)
      .trim();
    // A token in a remote's address comes back as the user name in the question.
    const question = asked.replace(/:\/\/[^/\s@]{20,}@/, redactText);
    if (this.windows === 0) {
      asker.failure = `Git asked “${question}”, and no Berth window is open to answer. Open one, or set up a credential helper or an SSH agent.`;
      return void socket.end();
    }
    const promptId = newId('prompt');
    const forget = (): void => {
      clearTimeout(timer);
      this.waiting.delete(promptId);
      this.all.delete(promptId);
    };
    const settle = (answer: string | undefined): void => {
      forget();
      if (answer === undefined) asker.failure = `Git asked “${question}” and got no answer.`;
      socket.end(answer === undefined ? '' : `${answer}\n`);
    };
    const timer = setTimeout(settle, PATIENCE_MS, undefined);
    asker.sockets.add(socket.once('close', forget));
    this.waiting.set(promptId, settle);
    this.all.set(promptId, { promptId, origin: asker.origin, question, isSecret: !OPEN_QUESTION.test(question) });
  }
}
