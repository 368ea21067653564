import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isSecretPath } from '../../../core/index.ts';
import type { FileChange } from '../../../protocol/files/versions.ts';
import type { Skipped } from '../../../protocol/git/checkpoints.ts';
import { nearestIn } from '../chosen-paths.ts';
import { changeOf } from '../program/diffs.ts';
import { failureOfGit } from '../program/failures.ts';
import { fieldsOf, nulEnded } from '../program/git.ts';
import { Disk, fromRaw, inTurns, type RawPath } from './disk.ts';
import type { Snapshot, Store } from './store.ts';

/** What becomes of one file, with the mode and object that it gets. */
interface Step extends FileChange {
  raw: RawPath;
  mode: string;
  objectId: string;
}

export interface Plan {
  steps: Step[];
  leftAlone: Skipped[];
}

async function stepsBetween(store: Store, from: string, to: string): Promise<Step[]> {
  const fields = await store.git.fields(['diff-tree', '-r', '-z', '--no-renames', from, to], 'latin1');
  const steps: Step[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [, mode = '', , objectId = '', letter = ''] = fields[at]?.split(' ') ?? [];
    const raw = fields[at + 1] ?? '';
    steps.push({ path: fromRaw(raw), raw, change: changeOf(letter), mode, objectId });
  }
  return steps;
}

async function inScratch<Value>(store: Store, work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = await mkdtemp(join(store.folder, 'scratch-'));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Writes stored files into a folder, through an index made for the purpose. */
async function checkOut(store: Store, entries: Buffer, scratch: string, into: string): Promise<void> {
  const git = store.git.with({ cwd: into, env: { GIT_INDEX_FILE: join(scratch, 'index'), GIT_WORK_TREE: into } });
  await git.run(['update-index', '-z', '--index-info'], { input: entries });
  await git.run(['checkout-index', '--all', '--force']);
}

/** Which of these paths the snapshot's own ignore rules cover. It says nothing of whether they existed. */
async function ignoredBy(store: Store, { tree, excludes }: Snapshot, paths: RawPath[]): Promise<Set<RawPath>> {
  if (paths.length === 0) return new Set();
  const entries = await store.git.fields(['ls-tree', '-r', '-z', tree], 'latin1');
  const ruleFiles = entries.filter((entry) => /[\t/]\.gitignore$/.test(entry));
  return inScratch(store, async (scratch) => {
    const rules = join(scratch, 'rules');
    mkdirSync(rules);
    await checkOut(store, nulEnded(ruleFiles, 'latin1'), scratch, rules);
    await writeFile(join(scratch, 'exclude'), excludes);
    const { exitCode, stdout, stderr } = await store.git.attempt(['check-ignore', '--no-index', '-z', '--stdin'], {
      cwd: rules,
      env: { GIT_WORK_TREE: rules },
      config: { 'core.excludesFile': join(scratch, 'exclude') },
      // `./` keeps a name that starts with a colon from being read as pathspec magic.
      input: nulEnded(
        paths.map((path) => `./${path}`),
        'latin1',
      ),
    });
    if (exitCode !== 0 && exitCode !== 1) throw failureOfGit('check-ignore', stderr);
    return new Set(fieldsOf(stdout, 'latin1').map((path) => path.slice(2)));
  });
}

/** Whether all that is at `path` goes away with these deletions. */
function isCleared(disk: Disk, path: RawPath, deleted: ReadonlySet<RawPath>): boolean {
  const stats = disk.stat(path);
  if (!stats?.isDirectory()) return stats === undefined || deleted.has(path);
  return readdirSync(disk.absolute(path), 'latin1').every((name) => isCleared(disk, `${path}/${name}`, deleted));
}

/** How to get from `now` to `target` while touching only files that `now` holds, so that all can be undone. */
export async function planRestore(store: Store, now: Snapshot, target: Snapshot, paths = ['']): Promise<Plan> {
  const disk = new Disk(store.root);
  const chosen = new Set(paths);
  const skipped = new Map([...target.skipped, ...now.skipped].map(({ path, reason }) => [path, reason]));
  const leftAlone = [...skipped]
    .filter(([path]) => nearestIn(chosen, path) !== undefined)
    .map(([path, reason]) => ({ path, reason }));
  const wanted = (await stepsBetween(store, now.tree, target.tree)).filter(
    ({ path }) => nearestIn(chosen, path) !== undefined && nearestIn(skipped, path) === undefined,
  );
  const extra = wanted.filter(({ change }) => change === 'deleted').map(({ raw }) => raw);
  const ignored = await ignoredBy(store, target, extra);
  const deleted = new Set(extra.filter((raw) => !ignored.has(raw) && disk.obstacleAbove(raw) === undefined));
  // Where the disk ignores case, the file in the way may be one that is deleted under another spelling.
  const deletedNodes = new Set([...deleted].map((raw) => `${disk.stat(raw)?.ino} ${raw.toLowerCase()}`));
  const reasonToLeave = ({ raw, change }: Step): Skipped['reason'] | undefined => {
    const obstacle = disk.obstacleAbove(raw);
    if (obstacle !== undefined) {
      if (deleted.has(obstacle)) return undefined;
      return disk.isRepository(obstacle) ? 'repository' : 'blocked';
    }
    if (change !== 'added') return ignored.has(raw) ? 'ignored' : undefined;
    const stats = disk.stat(raw);
    if (isCleared(disk, raw, deleted) || deletedNodes.has(`${stats?.ino} ${raw.toLowerCase()}`)) return undefined;
    return stats?.isDirectory() ? 'blocked' : 'ignored';
  };
  const steps: Step[] = [];
  await inTurns(wanted, (step) => {
    const reason = reasonToLeave(step);
    if (reason) leftAlone.push({ path: step.path, reason });
    else steps.push(step);
  });
  return { steps, leftAlone };
}

export async function applyPlan(store: Store, { steps }: Plan): Promise<void> {
  const disk = new Disk(store.root);
  const writes = steps.filter(({ change }) => change !== 'deleted');
  await disk.remove(steps.filter(({ change }) => change === 'deleted').map(({ raw }) => raw));
  // Git keeps only the run bit. A file that only its owner could read must stay so.
  const limits = new Map<RawPath, number>();
  await inTurns(writes, ({ raw, path, mode }) => {
    const stats = disk.stat(raw);
    const limit = stats?.isFile() ? stats.mode & 0o666 : isSecretPath(path) ? 0o600 : undefined;
    if (limit !== undefined && mode !== '120000')
      limits.set(raw, mode === '100755' ? limit | ((limit & 0o444) >> 2) : limit);
  });
  const entries = writes.map(({ mode, objectId, raw }) => `${mode} ${objectId}\t${raw}`);
  try {
    await inScratch(store, (scratch) => checkOut(store, nulEnded(entries, 'latin1'), scratch, store.root));
  } finally {
    // Also after a failure, or the next restore would take git's modes for the user's.
    await inTurns(limits, ([raw, mode]) => {
      const stats = disk.stat(raw);
      if (stats?.isFile() && (stats.mode & 0o777) !== mode) chmodSync(disk.absolute(raw), mode);
    });
  }
}
