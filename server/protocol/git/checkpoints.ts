import * as z from 'zod';

/** Something that a checkpoint does not hold, or that a restore does not touch. */
export const Skipped = z.object({
  path: z.string(),
  reason: z.enum(['large', 'repository', 'unreadable', 'ignored', 'blocked']),
});
export type Skipped = z.infer<typeof Skipped>;

export const Checkpoint = z.object({
  checkpointId: z.string(),
  projectId: z.string(),
  label: z.string(),
  createdAt: z.number(),
  /** Berth took it, before an agent's turn, a restore or a discard. Such ones are pruned first. */
  isAutomatic: z.boolean(),
  skipped: z.array(Skipped),
});
export type Checkpoint = z.infer<typeof Checkpoint>;
