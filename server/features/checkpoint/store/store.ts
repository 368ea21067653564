import { accessSync, constants, existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Core } from '../../../core/index.ts';
import { isUnder } from '../../../protocol/files/paths.ts';
import type { Skipped } from '../../../protocol/git/checkpoints.ts';
import { ToolError } from '../../../protocol/result.ts';
import { pathWithin } from '../../project/index.ts';
import { fieldsOf, Git, nulEnded } from '../program/git.ts';
import { LOOK_ONLY, locate } from '../program/locate.ts';
import { Disk, fromRaw, inTurns, type RawPath, toRaw } from './disk.ts';

export interface Snapshot {
  tree: string;
  skipped: Skipped[];
  /** The text of the repository's `info/exclude`: ignore rules that the tree itself does not hold. */
  excludes: string;
}

/** What the store's index was last brought in line with. */
interface Known {
  listing: Buffer;
  maxFileBytes: number;
  /** Listed, but not stored: each is looked at again every time. */
  unstored: RawPath[];
  /** Stored while an edit could still leave their times and size as git recorded them. Each is read again. */
  unsettled: RawPath[];
  tree: string;
}

interface Sorted extends Pick<Known, 'unstored' | 'unsettled'> {
  stored: RawPath[];
  skipped: Skipped[];
}

/** Git keeps times to the second, and guards against that only where a file's modification time is recent. */
const CLOCK_TICK_MS = 1000;
const MAX_FILES = 200_000;
/** From this many files on, one pack is far quicker to write than an object for each. */
const PACK_FROM = 100;
/** Git compares each file with all that it has put in the same pack, so one pack of all would take quadratic time. */
const FILES_IN_A_PACK = 5000;
/** Without this, glibc gives zlib's buffers back to the system after each file, which doubles the time. */
const KEEP_FREED_MEMORY = { MALLOC_TRIM_THRESHOLD_: String(64 << 20), MALLOC_MMAP_THRESHOLD_: String(8 << 20) };
/** These outrank every `.gitattributes`, so bytes go in and out unchanged. */
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding !diff\n';
const CONFIG = {
  'core.fsmonitor': 'false',
  'core.hooksPath': devNull,
  'core.compression': '1',
  'core.protectNTFS': String(process.platform === 'win32'),
  'index.skipHash': 'true',
  'index.version': '4',
};

/** One project's snapshots: a git repository in Berth's data folder, with its own index. Callers take turns. */
export class Store {
  readonly git: Git;
  /** Bytes stored since `takeGrowth`, before compression. */
  private growth = 0;
  private known: Known | undefined;
  private readonly userGit: Git;
  private readonly ownData: RawPath | undefined;

  constructor(
    core: Core,
    readonly root: string,
    readonly folder: string,
  ) {
    const git = new Git(core.children, { cwd: root });
    const env = { GIT_DIR: folder, GIT_WORK_TREE: root, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
    this.git = git.with({ env: { ...env, ...KEEP_FREED_MEMORY }, config: CONFIG });
    this.userGit = git.with(LOOK_ONLY);
    const ownData = pathWithin(root, core.paths.home);
    this.ownData = ownData === undefined ? undefined : toRaw(ownData);
  }

  /** Stores the project's files as they are now. Only those that changed since the last time are read. */
  async snapshot(maxFileBytes: number, signal?: AbortSignal): Promise<Snapshot> {
    const { known } = this;
    this.known = undefined;
    if (!known) await this.prepare();
    const git = this.git.with({ signal });
    const unlist = async (paths: RawPath[]): Promise<unknown> =>
      paths.length > 0 &&
      git.run(['update-index', '--force-remove', '-z', '--stdin'], { input: nulEnded(paths, 'latin1') });
    await unlist(known?.unsettled ?? []);
    const [{ listing, excludes }, touched] = await Promise.all([
      this.listFiles(signal),
      git.fields(['diff-files', '--name-only', '-z'], 'latin1'),
    ]);
    const isSameSet = known?.listing.equals(listing) && known.maxFileBytes === maxFileBytes;
    const { candidates, dropped } =
      known && isSameSet
        ? { candidates: [...touched, ...known.unstored, ...known.unsettled], dropped: [] }
        : await this.reconcile(git, listing, touched, known !== undefined && known.maxFileBytes !== maxFileBytes);
    const { stored, unstored, unsettled, skipped } = await this.sort(candidates, maxFileBytes);
    const wasUnstored = new Set(isSameSet ? known?.unstored : []);
    const removed = [...dropped, ...unstored.filter((path) => !wasUnstored.has(path))];
    await unlist(removed);
    for (let at = 0; at < stored.length; at += FILES_IN_A_PACK) {
      await git.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
        input: nulEnded(stored.slice(at, at + FILES_IN_A_PACK), 'latin1'),
        config: stored.length >= PACK_FROM ? { 'core.bigFileThreshold': '1' } : {},
      });
    }
    const isUnchanged = removed.length + stored.length === 0 && known?.unsettled.length === 0;
    const tree = known && isUnchanged ? known.tree : await git.text(['write-tree', '--missing-ok']);
    this.known = { listing, maxFileBytes, unstored, unsettled, tree };
    return { tree, skipped, excludes };
  }

  takeGrowth(): number {
    const { growth } = this;
    this.growth = 0;
    return growth;
  }

  /** Frees whatever none of these trees needs. */
  async collect(trees: readonly string[]): Promise<void> {
    const refs = join(this.folder, 'refs', 'kept');
    await rm(refs, { recursive: true, force: true });
    await mkdir(refs, { recursive: true });
    for (const tree of new Set([...trees, ...(this.known ? [this.known.tree] : [])]))
      await writeFile(join(refs, tree), `${tree}\n`);
    const git = this.git.with({ cwd: this.folder, config: { 'pack.threads': '1', 'pack.windowMemory': '32m' } });
    await git.run(['repack', '-a', '-d', '-q', '--no-write-bitmap-index']);
    await git.run(['prune', '--expire=now']);
  }

  /** Bytes on disk, and how many files hold them. */
  async measure(): Promise<{ bytes: number; files: number }> {
    const report = await this.git.text(['count-objects', '-v'], { cwd: this.folder });
    const figure = (name: string): number => Number(new RegExp(`^${name}: (\\d+)`, 'm').exec(report)?.[1]);
    return { bytes: (figure('size') + figure('size-pack')) * 1024, files: figure('count') + figure('packs') };
  }

  private async prepare(): Promise<void> {
    const attributes = join(this.folder, 'info', 'attributes');
    // Only Berth uses this index, so a lock on it is left from a process that was killed.
    await rm(join(this.folder, 'index.lock'), { force: true });
    if (existsSync(attributes)) return;
    await mkdir(join(this.folder, 'info'), { recursive: true });
    await this.git.run(['init', '--quiet', '--template=']);
    await writeFile(attributes, ATTRIBUTES);
  }

  /** Every file that is not ignored. The project's own repository knows best which those are. */
  private async listFiles(signal: AbortSignal | undefined): Promise<{ listing: Buffer; excludes: string }> {
    const git = this.userGit.with({ signal });
    const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
    const [location, { exitCode, stdout }] = await Promise.all([locate(git).catch(() => undefined), git.attempt(list)]);
    const isIgnoredWhole = location?.prefix && (await git.ask(['check-ignore', '--quiet', '.'])) !== undefined;
    if (location && exitCode === 0 && !isIgnoredWhole) {
      const excludes = await readFile(join(location.commonFolder, 'info', 'exclude'), 'utf8').catch(() => '');
      return { listing: stdout, excludes };
    }
    const env = { GIT_DIR: this.folder, GIT_WORK_TREE: this.root, GIT_INDEX_FILE: join(this.folder, 'no-index') };
    return { listing: (await git.run(list, { env })).stdout, excludes: '' };
  }

  /** Compares the listing with the index, after files came or went or the ignore rules changed. */
  private async reconcile(
    git: Git,
    listing: Buffer,
    touched: RawPath[],
    checksAll: boolean,
  ): Promise<{ candidates: RawPath[]; dropped: RawPath[] }> {
    const listed = new Set(fieldsOf(listing, 'latin1').filter((path) => !this.isOwnData(path)));
    if (listed.size > MAX_FILES) {
      throw new ToolError(
        'LIMIT_EXCEEDED',
        `The project has ${listed.size} files that are not ignored, and a checkpoint holds ${MAX_FILES}. Add folders such as node_modules to .gitignore.`,
      );
    }
    const again = touched.filter((path) => listed.has(path));
    const indexed = await git.fields(['ls-files', '-z'], 'latin1');
    const dropped = indexed.filter((path) => !(checksAll ? listed.has(path) : listed.delete(path)));
    return { candidates: [...new Set([...again, ...listed])], dropped };
  }

  private isOwnData(path: RawPath): boolean {
    return this.ownData !== undefined && isUnder(path, this.ownData);
  }

  private async sort(candidates: RawPath[], maxFileBytes: number): Promise<Sorted> {
    const disk = new Disk(this.root);
    const stored: RawPath[] = [];
    const unstored: RawPath[] = [];
    const unsettled: RawPath[] = [];
    const skipped = new Map<RawPath, Skipped['reason']>();
    await inTurns(candidates, (listed) => {
      const path = listed.replace(/\/$/, '');
      const obstacle = disk.obstacleAbove(path);
      const stats = obstacle === undefined ? disk.stat(path) : undefined;
      if (stats?.isFile() && stats.size > maxFileBytes) skipped.set(path, 'large');
      else if (stats?.isFile() && !isReadable(disk.absolute(path))) skipped.set(path, 'unreadable');
      else if (stats?.isFile() || stats?.isSymbolicLink()) {
        stored.push(path);
        if (Date.now() - stats.ctimeMs < CLOCK_TICK_MS && stats.ctimeMs - stats.mtimeMs > 1) unsettled.push(path);
        this.growth += stats.size;
        return;
      } else if (disk.isRepository(obstacle ?? path)) skipped.set(obstacle ?? path, 'repository');
      unstored.push(path);
    });
    return {
      stored,
      unstored,
      unsettled,
      skipped: [...skipped].map(([path, reason]) => ({ path: fromRaw(path), reason })),
    };
  }
}

function isReadable(path: Buffer): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
