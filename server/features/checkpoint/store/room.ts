import { statfs } from 'node:fs/promises';
import { ToolError } from '../../../protocol/result.ts';
import { Disk, inTurns } from './disk.ts';
import type { Plan } from './restore.ts';
import type { Store } from './store.ts';

const MIB = 1024 * 1024;

/** Refuses a restore that will not fit. Git empties each file before it writes it, and would leave some cut short. */
export async function checkRoom(store: Store, { steps }: Plan): Promise<void> {
  const writes = steps.filter(({ change }) => change !== 'deleted');
  const room = await statfs(store.root).catch(() => undefined);
  // Some network disks report no size at all.
  if (writes.length === 0 || !room?.blocks) return;
  const input = writes.map(({ objectId }) => `${objectId}\n`).join('');
  const sizes = (await store.git.text(['cat-file', '--batch-check=%(objectsize)'], { input })).split('\n');
  const disk = new Disk(store.root);
  const blocksOf = (bytes = 0): number => Math.ceil(bytes / room.bsize);
  let missing = -room.bavail;
  let written = 0;
  await inTurns(steps, ({ raw, change }) => {
    const present = blocksOf(disk.stat(raw)?.size);
    // Deletions come first. A file that shrinks may come too late to help.
    missing += change === 'deleted' ? -present : Math.max(0, blocksOf(Number(sizes[written++])) - present);
  });
  if (!(missing > 0)) return;
  throw new ToolError(
    'TOOL_FAILED',
    `Nothing was restored: the project's disk is full. Free some space, ${Math.ceil((missing * room.bsize) / MIB)} MiB or more, then retry.`,
  );
}
