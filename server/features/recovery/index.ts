import * as z from 'zod';
import { Collection, type Core, defineTool } from '../../core/index.ts';
import { Nothing } from '../../protocol/schemas.ts';
import { removeLeftovers } from './leftovers.ts';

const Loss = z.object({ movedTo: z.string(), backupAt: z.number().nullable(), restoring: z.boolean() });

/** After a corrupt database: agents wait until the user has seen that their rules were lost. */
export function createRecovery(core: Core) {
  const { storage, permissions } = core;
  removeLeftovers(core);
  const losses = new Collection<z.infer<typeof Loss>>();
  if (storage.loss) {
    losses.set('database', { ...storage.loss, restoring: false });
    permissions.suspension =
      "Berth's database was lost, and the user's rules with it. They must open Berth and review that first.";
  }
  const tools = {
    recovery_status: defineTool({
      description: 'Say whether the database was found corrupt, where it was moved, and when the last backup was made.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ loss: Loss.nullable() }),
      run: () => ({ loss: losses.get('database') ?? null }),
    }),
    recovery_accept: defineTool({
      description: 'Go on with an empty database after a corrupt one, and let agents work again.',
      capabilities: ['owner'],
      input: Nothing,
      output: Nothing,
      run: () => {
        storage.acceptLoss();
        losses.delete('database');
        permissions.suspension = undefined;
        return {};
      },
    }),
    recovery_restore: defineTool({
      description: 'Restore the last daily backup at the next start. The database in use is kept beside it.',
      capabilities: ['owner'],
      input: Nothing,
      output: Nothing,
      run: () => {
        storage.stageRestore();
        losses.update('database', { restoring: true });
        return {};
      },
    }),
    recovery_back_up: defineTool({
      description: 'Make the daily backup of the database now.',
      capabilities: ['owner'],
      input: Nothing,
      output: Nothing,
      timeoutMs: null,
      run: async () => {
        await storage.backUpNow();
        return {};
      },
    }),
  };
  return { tools, topics: { losses } };
}
