import { existsSync } from 'node:fs';
import type { Core } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { failureOfGit, gitIsMissing } from './failures.ts';

export interface GitOptions {
  cwd: string;
  env?: Record<string, string> | undefined;
  /** Settings that win over every config file. */
  config?: Record<string, string> | undefined;
  signal?: AbortSignal | undefined;
  input?: string | Buffer | undefined;
  /** Git is stopped once it has printed more than this, and the result is `truncated`. */
  maxBytes?: number | undefined;
  /** Hears both outputs as they come. */
  onOutput?: ((text: string) => void) | undefined;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
  truncated: boolean;
}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const MAX_STDERR_LENGTH = 64 * 1024;
/** How long git gets to remove its lock files before it is killed. */
const GRACE_MS = 2000;
/** A hook's background process can hold git's outputs open long after git has ended. */
const DRAIN_MS = 1000;
/** Set when Berth was started from a hook or an alias. They would aim git at another repository. */
const AIMING_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|\w+_PATHSPECS|DIFF_OPTS)$/;

function environmentOf(base: NodeJS.ProcessEnv, { env, config = {} }: GitOptions): NodeJS.ProcessEnv {
  const result = { ...base };
  for (const name in result) if (AIMING_VARIABLES.test(name)) delete result[name];
  // LANGUAGE changes only the messages, so hooks keep the user's locale.
  Object.assign(result, { LANGUAGE: 'en', GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: 'true' }, env);
  // Unlike `-c`, these variables take a key that holds `=`, as a filter's name may.
  let count = Number(result.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of Object.entries(config)) {
    result[`GIT_CONFIG_KEY_${count}`] = key;
    result[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...result, GIT_CONFIG_COUNT: String(count) };
}

/** The user's own git program, with options that each call can add to. */
export class Git {
  constructor(
    private readonly children: Core['children'],
    readonly options: GitOptions,
    private readonly environment: NodeJS.ProcessEnv = children.environment(),
  ) {}

  with(options: Partial<GitOptions>): Git {
    const env = { ...this.options.env, ...options.env };
    const config = { ...this.options.config, ...options.config };
    return new Git(this.children, { ...this.options, ...options, env, config }, this.environment);
  }

  /** Runs git, and throws the cause of any failure. */
  async run(args: readonly string[], options: Partial<GitOptions> = {}): Promise<GitResult> {
    const result = await this.attempt(args, options);
    if (result.truncated && options.maxBytes === undefined)
      throw new ToolError('LIMIT_EXCEEDED', `git ${args[0]} printed more than 256 MiB. Ask for less at a time.`);
    if (result.exitCode === 0 || result.truncated) return result;
    throw failureOfGit(args[0] ?? '', `${options.onOutput ? result.stdout : ''}${result.stderr || result.stdout}`);
  }

  /** Its output without the last line break. */
  async text(args: readonly string[], options?: Partial<GitOptions>): Promise<string> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, '');
  }

  /** Its output, or undefined where git answers by failing. */
  async ask(args: readonly string[]): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(args);
    return exitCode === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
  }

  /** The NUL-ended fields of a command that was given `-z`. */
  async fields(args: readonly string[], encoding: BufferEncoding = 'utf8'): Promise<string[]> {
    return fieldsOf((await this.run(args)).stdout, encoding);
  }

  /** Runs git to any exit code. It has no terminal, so it can never wait on one. */
  attempt(args: readonly string[], extra: Partial<GitOptions> = {}): Promise<GitResult> {
    const { options } = this.with(extra);
    const { cwd, signal, input, onOutput, maxBytes = MAX_OUTPUT_BYTES } = options;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const child = this.children.spawn('git', args, { cwd, env: environmentOf(this.environment, options) });
      const chunks: Buffer[] = [];
      let draining: NodeJS.Timeout | undefined;
      let size = 0;
      let stderr = '';
      const stop = (): void => void (child.pid !== undefined && this.children.end(child.pid, GRACE_MS));
      const finish = (): void => {
        signal?.removeEventListener('abort', stop);
        clearTimeout(draining);
        child.stdout?.destroy();
        child.stderr?.destroy();
        if (signal?.aborted) reject(signal.reason);
        else
          resolve({
            exitCode: child.exitCode ?? -1,
            stdout: Buffer.concat(chunks),
            stderr,
            truncated: size > maxBytes,
          });
      };
      signal?.addEventListener('abort', stop);
      child.stdout?.on('data', (chunk: Buffer) => {
        if (size > maxBytes) return;
        chunks.push(chunk.subarray(0, maxBytes - size));
        size += chunk.length;
        onOutput?.(chunk.toString());
        if (size > maxBytes) child.kill();
      });
      child.stderr?.setEncoding('utf8').on('data', (text: string) => {
        stderr = (stderr + text).slice(-MAX_STDERR_LENGTH);
        onOutput?.(text);
      });
      // Git may fail before it reads its input, and then its exit code tells why.
      child.stdin?.on('error', () => {}).end(input);
      child.once('error', (error: NodeJS.ErrnoException) => {
        if (error.code !== 'ENOENT') reject(error);
        else
          reject(existsSync(cwd) ? gitIsMissing() : new ToolError('NOT_FOUND', `The folder ${cwd} no longer exists.`));
      });
      child.once('exit', () => {
        if (onOutput) draining = setTimeout(finish, DRAIN_MS);
      });
      child.once('close', finish);
    });
  }
}

export function fieldsOf(output: Buffer, encoding: BufferEncoding = 'utf8'): string[] {
  return output.toString(encoding).split('\0').slice(0, -1);
}

export function nulEnded(fields: readonly string[], encoding: BufferEncoding = 'utf8'): Buffer {
  return Buffer.from(fields.map((field) => `${field}\0`).join(''), encoding);
}

/** A pathspec that means just this path, whatever `*` or `:` it holds. */
export function literal(path: string): string {
  return `:(literal)${path || '.'}`;
}
