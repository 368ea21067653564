import { statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { FileChange } from '../../../protocol/files/watcher.ts';
import type { Session } from '../servers/session.ts';

/** Past this many changed files, reloading TypeScript's projects is quicker than handing it each one. */
const MAX_HANDED_OVER = 100;
const SLICE = 1000;

export function serves({ definition }: Session, path: string): boolean {
  return Object.hasOwn(definition.languages, extname(path).toLowerCase());
}

async function stampsOf(root: string, paths: readonly string[]): Promise<Map<string, string>> {
  const stamps = new Map<string, string>();
  for (const path of paths) {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (stats) stamps.set(path, `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`);
    if (stamps.size % SLICE === 0) await breathe();
  }
  return stamps;
}

/** Tells a server of changes at once, where its watcher or Berth's would take a moment. */
export async function handOver(session: Session, changes: FileChange[], signal: AbortSignal): Promise<void> {
  session.announce(changes);
  const { tsserver } = session;
  // rust-analyzer reads a changed file in the background, and answers meanwhile.
  if (!tsserver && (!session.rust || changes.length > MAX_HANDED_OVER)) return;
  // Only on Linux is the compiler sure to have heard of a new file by the time that it is asked.
  const isPlain = ({ path, type }: FileChange): boolean =>
    serves(session, path) && (type === 'changed' || (type === 'created' && process.platform === 'linux'));
  if (tsserver && (changes.length > MAX_HANDED_OVER || !changes.every(isPlain))) return tsserver.reloadProjects(signal);
  // A file that cannot be read is reported when it is itself checked.
  for (const { path } of changes.filter(isPlain)) await session.documents.using(path, async () => {}).catch(() => {});
}

/** Brings a server up to date with the disk, whose files are `paths`, by comparing it with the last look. */
export async function catchUp(
  session: Session,
  root: string,
  paths: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  session.documents.markStale();
  const { diagnosticProvider } = session.connection.capabilities;
  if (diagnosticProvider?.interFileDependencies === false) return;
  const before = session.stamps;
  const now = await stampsOf(
    root,
    paths.filter((path) => serves(session, path) || session.definition.configuration?.test(path)),
  );
  const changes: FileChange[] = [];
  for (const [path, stamp] of now) {
    const old = before?.get(path);
    // At the first look, only a file that was touched since the server started can be news to it.
    const isNews = before ? old !== stamp : Number(stamp.split(' ')[2]) >= session.startedAt;
    if (isNews) changes.push({ path, type: old === undefined ? 'created' : 'changed' });
  }
  for (const path of before?.keys() ?? []) if (!now.has(path)) changes.push({ path, type: 'deleted' });
  await handOver(session, changes, signal);
  session.stamps = now;
}
