import { constants, getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { Mirror, type Note, type Plan } from './mirror.ts';
import { type Counts, type Query, Store } from './store.ts';
import type { Embedded } from './vectors.ts';

const { file, extractor }: { file: string; extractor: string } = workerData;
// A key's echo must not wait behind indexing. Only on Linux does this lower one thread, and not the whole server.
if (process.platform === 'linux') setPriority(Math.min(getPriority() + 10, constants.priority.PRIORITY_LOW));
const store = new Store(file);
const mirror = new Mirror(store, extractor);

const indexer = {
  plan: (plan: Plan): void => mirror.plan(plan),
  /** Does a slice of the planned work, and says how many sources still wait. */
  async work(): Promise<number> {
    await mirror.work();
    return mirror.waiting;
  },
  counts: (): Counts & { waiting: number } => ({ ...store.counts(), waiting: mirror.waiting }),
  problems: (): ReturnType<Store['problems']> => store.problems(),
  searchFiles: (query: Query): ReturnType<Mirror['searchFiles']> => mirror.searchFiles(query),
  searchNotes: (query: Query): ReturnType<Store['search']> => store.search(query),
  retain: (stamps: Map<string, string>): string[] => mirror.retain(stamps),
  put: (note: Note): void => mirror.put(note),
  pending: (model: string, limit: number): ReturnType<Store['vectors']['pending']> =>
    store.vectors.pending(model, limit),
  storeVectors: (model: string, batch: Embedded[]): void => store.vectors.store(model, batch),
  /** The thread ends itself: ended from outside, it could be in the middle of a call into SQLite. */
  close(): void {
    store.close();
    process.exit();
  },
};
export type Indexer = typeof indexer;

createBirpc(indexer, {
  post: (message) => parentPort?.postMessage(message),
  // A clone of SQLite's error would lose its message.
  serialize: (message) => (message.e ? { ...message, e: new Error(message.e.message) } : message),
  on: (listener) => parentPort?.on('message', listener),
});
