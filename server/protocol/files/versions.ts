import * as z from 'zod';
import { CHANGES } from '../git/git.ts';

export const FileChange = z.object({ path: z.string(), oldPath: z.string().optional(), change: z.enum(CHANGES) });
export type FileChange = z.infer<typeof FileChange>;

/** One side of a file's diff. Only `text` has its text. */
export const Side = z.object({
  kind: z.enum(['text', 'absent', 'binary', 'large']),
  text: z.string(),
  size: z.number(),
});
export type Side = z.infer<typeof Side>;

export const Sides = z.object({ before: Side, after: Side });
export type Sides = z.infer<typeof Sides>;

export const Patch = z.object({
  files: z.array(FileChange),
  /** A unified diff. */
  patch: z.string(),
  /** Secret files that the caller may not read, whose lines are left out. */
  withheld: z.array(z.string()),
  truncated: z.boolean(),
});
export type Patch = z.infer<typeof Patch>;
