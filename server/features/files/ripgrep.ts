import { existsSync } from 'node:fs';
import type { Core } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import { type Projects, pathWithin } from '../project/index.ts';
import { ALWAYS_IGNORED, type Watcher } from '../watcher/index.ts';

/** One line of a file is one record. A longer one, which only generated data has, is skipped. */
const MAX_RECORD_CHARACTERS = 64 * 1024 * 1024;

export interface RipgrepRun {
  args: readonly string[];
  separator?: string;
  signal?: AbortSignal | undefined;
  /** Returns false to stop early. */
  onRecord(record: string): boolean;
}

/** Runs ripgrep in a project. It reads no configuration of the user's, and follows no link. */
export class Ripgrep {
  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
    private readonly watcher: Watcher,
  ) {}

  /** The arguments that choose which files are walked. They go after the caller's own globs, to prevail over them. */
  walkArguments(projectId: string, includeIgnored = false): string[] {
    const ownData = pathWithin(this.projects.get(projectId).path, this.core.paths.home);
    const skipped = [
      ...(includeIgnored ? ['.git'] : ALWAYS_IGNORED),
      ...(ownData === undefined ? [] : [`/${ownData.replace(/[*?[\]{}\\]/g, '\\$&') || '**'}`]),
    ];
    const rules = this.watcher.ignoreRules(projectId).isInRepository ? [] : ['--no-require-git', '--no-ignore-parent'];
    return ['--hidden', ...(includeIgnored ? ['--no-ignore'] : rules), ...skipped.map((glob) => `--glob=!${glob}`)];
  }

  /** Resolves to whether every record was handed over. */
  async run(projectId: string, { args, separator = '\n', signal, onRecord }: RipgrepRun): Promise<boolean> {
    const { rgPath } = await import('@vscode/ripgrep');
    const cwd = this.projects.get(projectId).path;
    if (!existsSync(cwd)) throw new ToolError('NOT_FOUND', `${cwd} was moved or removed. Open its new place.`);
    signal?.throwIfAborted();
    const quiet = ['--no-config', '--no-messages', '--no-ignore-messages', '--path-separator=/'];
    const child = this.core.children.spawn(rgPath, [...quiet, ...args], {
      cwd,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let complaint = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      complaint += text;
    });
    return new Promise((resolve, reject) => {
      let rest = '';
      let isSkipping = false;
      let isWhole = true;
      const stop = (): void => {
        child.stdout?.destroy();
        child.kill();
      };
      const abort = (): void => {
        stop();
        reject(signal?.reason);
      };
      signal?.addEventListener('abort', abort);
      child.stdout?.setEncoding('utf8').on('data', (chunk: string) => {
        const pieces = chunk.split(separator);
        const unfinished = pieces.pop() ?? '';
        for (const piece of pieces) {
          if (!isSkipping && !onRecord(rest + piece)) {
            stop();
            return resolve(false);
          }
          rest = '';
          isSkipping = false;
        }
        isSkipping ||= rest.length > MAX_RECORD_CHARACTERS;
        isWhole &&= !isSkipping;
        rest = isSkipping ? '' : rest + unfinished;
      });
      child.once('error', reject).once('close', (code) => {
        signal?.removeEventListener('abort', abort);
        if (code === null) reject(new ToolError('TOOL_FAILED', 'The search was killed. Try again.'));
        else if (code === 2 && complaint && !complaint.includes('No files were searched')) reject(refusalOf(complaint));
        else resolve(isWhole);
      });
    });
  }
}

function refusalOf(complaint: string): ToolError {
  const cause = /^error: (.*)$/m.exec(complaint)?.[1];
  const message = cause
    ? `The regular expression is not valid: ${cause}.`
    : complaint.replace(/^rg: /, '').split('\n')[0];
  return new ToolError('VALIDATION_ERROR', message ?? complaint);
}
