import { Mutex } from 'async-mutex';
import { type Core, Emitter, redactText, type ToolContext } from '../../../core/index.ts';
import { isDelegate } from '../../../protocol/caller.ts';
import { isUnder } from '../../../protocol/files/paths.ts';
import { ToolError, type ToolProgress } from '../../../protocol/result.ts';
import { fieldsOf, Git, LOOK_ONLY, type Location, locate, ownConfigOf } from '../../checkpoint/index.ts';
import type { Editor } from '../../editor/index.ts';
import { type Projects, pathWithin } from '../../project/index.ts';
import type { Prompts } from '../prompts/prompts.ts';

/** Who an operation runs for. */
export type Actor = Pick<ToolContext, 'caller' | 'signal' | 'progress'>;

export interface Repository extends Location {
  projectId: string;
  /** The project's folder, where git runs. */
  path: string;
  /** Git for reading: it runs no program that the repository's own config names. */
  git: Git;
  /** Berth's data folder, where it lies inside the project. No tool lists, shows or changes it. */
  ownData: string | undefined;
}

/** Git with the user's hooks, filters, signing and credentials. */
export interface Tooling {
  user: Git;
  /** The same, with its output passed on as progress. */
  loud: Git;
}

export interface OpenRepository extends Repository, Tooling {
  /** Replaces a file as a save does: atomically, and with an entry in its local history. */
  write(path: string, bytes: Buffer, label: string): Promise<unknown>;
}

export function isOwnData({ ownData }: Pick<Repository, 'ownData'>, path: string): boolean {
  return ownData !== undefined && isUnder(path, ownData);
}

const PROGRESS_LINE = /([A-Z][a-z]+(?: [a-z]+)+): +\d+% \((\d+)\/(\d+)\)[^\r\n]*[\r\n]?/g;

function progressOf(text: string): ToolProgress {
  const [, message, done, total] = [...text.matchAll(PROGRESS_LINE)].at(-1) ?? [];
  const output = redactText(text.replace(PROGRESS_LINE, '').replace(/^(remote: )+$/gm, ''));
  return { ...(output.trim() && { output }), ...(message && { message, done: Number(done), total: Number(total) }) };
}

/** Settings that take back each filter command which the repository defines. The user's own, such as LFS, stay. */
async function withoutOwnFilters(git: Git, location: Location): Promise<Record<string, string>> {
  const own = ownConfigOf(location);
  if (own !== undefined && !/filter/i.test(own)) return {};
  const pattern = '^filter\\..*\\.(clean|smudge|process)$';
  const fields = fieldsOf((await git.attempt(['config', '-z', '--show-scope', '--get-regexp', pattern])).stdout);
  const trusted = new Map<string, string>();
  const config: Record<string, string> = {};
  for (let at = 0; at < fields.length; at += 2) {
    const [key = '', ...value] = fields[at + 1]?.split('\n') ?? [];
    if (fields[at] === 'system' || fields[at] === 'global') trusted.set(key, value.join('\n'));
    else Object.assign(config, { [key]: trusted.get(key) ?? '', [key.replace(/\w+$/, 'required')]: 'false' });
  }
  return config;
}

/** The way from a project to its repository. */
export class Repositories {
  /** Fires with the project after each operation, which may have changed something even if it failed. */
  readonly changed = new Emitter<string>();
  private readonly turns = new Map<string, Mutex>();

  constructor(
    private readonly core: Core,
    private readonly projects: Projects,
    private readonly editor: Editor,
    private readonly prompts: Prompts,
  ) {}

  async find(projectId: string, signal?: AbortSignal): Promise<Repository | undefined> {
    const found = await this.findAt(this.projects.get(projectId).path, signal);
    return found && { ...found, projectId };
  }

  async findAt(path: string, signal?: AbortSignal): Promise<Omit<Repository, 'projectId'> | undefined> {
    const git = new Git(this.core.children, { ...LOOK_ONLY, cwd: path, signal });
    const location = await locate(git);
    if (!location) return undefined;
    const config = await withoutOwnFilters(git, location);
    return { ...location, path, ownData: pathWithin(path, this.core.paths.home), git: git.with({ config }) };
  }

  async read(projectId: string, signal?: AbortSignal): Promise<Repository> {
    const repository = await this.find(projectId, signal);
    if (repository) return repository;
    throw new ToolError('NOT_FOUND', 'The project is not a git repository. Make it one with git_init.');
  }

  /** Runs `work` once no other change of Berth's is under way in this working tree. */
  async change<Value>(
    projectId: string,
    actor: Actor,
    work: (repository: OpenRepository) => Promise<Value>,
  ): Promise<Value> {
    return this.transfer(projectId, actor, (repository) => {
      const mutex = this.turns.get(repository.gitFolder) ?? new Mutex();
      this.turns.set(repository.gitFolder, mutex);
      return mutex.runExclusive(() => work(repository));
    });
  }

  /** For work that leaves the index and the files alone, and so need not wait its turn. */
  async transfer<Value>(
    projectId: string,
    actor: Actor,
    work: (repository: OpenRepository) => Promise<Value>,
  ): Promise<Value> {
    const repository = await this.read(projectId, actor.signal);
    const write: OpenRepository['write'] = (path, text, label) =>
      this.editor.write(projectId, [{ path, text }], { caller: actor.caller, label });
    return this.inFolder(repository.path, actor, (tooling) => work({ ...repository, ...tooling, write })).finally(() =>
      this.changed.emit(projectId),
    );
  }

  inFolder<Value>(cwd: string, actor: Actor, work: (tooling: Tooling) => Promise<Value>): Promise<Value> {
    const { caller, signal, progress } = actor;
    const origin = isDelegate(caller) ? `Git in ${cwd}, started by ${caller.name},` : `Git in ${cwd}`;
    return this.prompts.during(origin, (routing) => {
      const user = new Git(this.core.children, { ...routing, cwd, signal }, this.core.children.environment(caller));
      return work({ user, loud: user.with({ onOutput: (text) => progress(progressOf(text)) }) });
    });
  }
}
