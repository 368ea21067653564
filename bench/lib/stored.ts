import { join } from 'node:path';
import { Channel } from '../../server/core/state/channel.ts';
import { connectDatabase, type Database } from '../../server/core/storage/database.ts';
import { Transcript } from '../../server/features/agent/store/transcript.ts';
import type { BenchBerth } from './workbenches.ts';

export const PARAGRAPH =
  'The **handler** in `src/cart.ts` reads the total first, and then:\n\n- applies the discount\n- rounds it\n\n```ts\nconst total = round(sum - discount);\n```\n\n';

/** Writes to a data folder through Berth's own client. A running server sees what it has yet to load. */
export async function store(home: string, write: (db: Database) => Promise<unknown>): Promise<void> {
  const db = connectDatabase(join(home, 'berth.db'), console.error);
  try {
    await write(db);
  } finally {
    await db.$disconnect();
  }
}

/**
 * A conversation on `bench/scripted` whose last message ends in its title. The messages go straight into its
 * transcript: holding thousands of turns would take far longer than any measurement.
 */
export async function storeConversation(
  { call, home, projectId }: Pick<BenchBerth, 'call' | 'home' | 'projectId'>,
  title: string,
  messages: number,
): Promise<string> {
  const { agentId } = await call('agent_create', { projectId, model: 'bench/scripted', title, mode: 'auto' });
  await store(home, async (db) => {
    const transcript = await Transcript.load(db, new Channel(), agentId);
    await db.$executeRaw`BEGIN IMMEDIATE`;
    for (let seq = 1; seq <= messages; seq++) {
      await transcript.add(
        seq % 2
          ? { kind: 'user', text: `Why is the total of order ${seq} wrong?`, attached: [], context: '' }
          : { kind: 'assistant', text: PARAGRAPH + (seq === messages ? title : '') },
      );
    }
    await db.$executeRaw`COMMIT`;
  });
  return agentId;
}
