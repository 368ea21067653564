import type { Dispose } from '../../../core/index.ts';
import { parentOf } from '../../../protocol/files/paths.ts';
import { ALWAYS_IGNORED, type Watcher } from '../../watcher/index.ts';
import type { Repository } from './repositories.ts';

const MAX_FOLDERS = 500;

/** Has the watcher follow the ignored folders that hold tracked files, which it otherwise passes over. */
export class IgnoredFolders {
  private known: { indexTime: number; folders: Promise<string[]> } | undefined;
  private stops: Dispose[] = [];
  private isClosed = false;

  constructor(
    private readonly watcher: Watcher,
    private readonly projectId: string,
  ) {}

  /** Each call watches afresh, since a build may have replaced a folder with another of the same name. */
  async watch(repository: Repository, indexTime: number): Promise<void> {
    if (this.known?.indexTime !== indexTime) this.known = { indexTime, folders: list(repository).catch(() => []) };
    const folders = await this.known.folders;
    if (!this.isClosed) this.replace(folders.map((folder) => this.watcher.alsoWatch(this.projectId, folder)));
  }

  /** For when the ignore rules may have changed. */
  forget(): void {
    this.known = undefined;
  }

  close(): void {
    this.isClosed = true;
    this.replace([]);
  }

  private replace(stops: Dispose[]): void {
    for (const stop of this.stops) stop();
    this.stops = stops;
  }
}

async function list({ git }: Repository): Promise<string[]> {
  const rules = ['--exclude-standard', ...ALWAYS_IGNORED.map((name) => `--exclude=${name}`)];
  const folders = new Set<string>();
  for (const path of await git.fields(['ls-files', '-z', '--cached', '--ignored', ...rules]))
    for (let folder = parentOf(path); folder !== ''; folder = parentOf(folder)) folders.add(folder);
  return [...folders].slice(0, MAX_FOLDERS);
}
