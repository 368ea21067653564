import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Core } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Projects } from '../../project/index.ts';
import { Locks } from '../disk/locks.ts';
import { type FileRef, statIfThere } from '../disk/reader.ts';

export interface FormatRequest {
  library: string;
  file: string;
  text: string;
}

/** Null text says that Prettier ignores the file or does not know its language. */
export type FormatReply = { text: string | null } | { error: string };

const IDLE_MS = 60_000;

async function findPrettier(folder: string): Promise<string | undefined> {
  const library = join(folder, 'node_modules', 'prettier');
  if (await statIfThere(library)) return library;
  return dirname(folder) === folder ? undefined : findPrettier(dirname(folder));
}

/** Formats with each project's own Prettier, in a process that stays warm between saves. */
export class Formatter {
  private readonly running = new Map<string, { child: ChildProcess; timer: NodeJS.Timeout }>();
  private readonly turns = new Locks();

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
  ) {}

  /** LF text. Null when the project has no Prettier, or it does not take this file. */
  async format({ projectId, path, absolute }: FileRef, text: string, signal: AbortSignal): Promise<string | null> {
    const library = await findPrettier(dirname(absolute));
    if (!library) return null;
    const reply = await this.turns.hold([projectId], async (): Promise<FormatReply> => {
      const child = this.childFor(projectId);
      const done = new AbortController();
      const options = { signal: AbortSignal.any([signal, done.signal]) };
      child.send({ library, file: absolute, text } satisfies FormatRequest);
      try {
        const stopped = once(child, 'exit', options).then(() => [{ error: 'It stopped unexpectedly.' }]);
        return (await Promise.race([once(child, 'message', options), stopped]))[0];
      } catch (error) {
        this.stop(projectId);
        throw error;
      } finally {
        done.abort();
      }
    });
    if ('text' in reply) return reply.text;
    throw new ToolError(
      'TOOL_FAILED',
      `Prettier could not format ${path}. ${stripVTControlCharacters(reply.error).split('\n')[0]}`,
    );
  }

  private childFor(projectId: string): ChildProcess {
    const warm = this.running.get(projectId);
    if (warm?.child.connected) {
      warm.timer.refresh();
      return warm.child;
    }
    this.stop(projectId);
    const child = this.core.children.spawn(process.execPath, [this.core.paths.entry('prettier')], {
      cwd: this.projects.get(projectId).path,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.running.set(projectId, { child, timer: setTimeout(() => this.stop(projectId), IDLE_MS).unref() });
    return child;
  }

  private stop(projectId: string): void {
    const { child, timer } = this.running.get(projectId) ?? {};
    this.running.delete(projectId);
    clearTimeout(timer);
    if (child?.pid !== undefined) void this.core.children.end(child.pid);
  }
}
