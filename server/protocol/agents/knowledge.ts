import * as z from 'zod';
import { ModelName } from '../models/models.ts';

/** A setting that names a model, or is empty. */
export const ModelSetting = z
  .string()
  .refine((name) => name === '' || ModelName.safeParse(name).success, 'Write it as <provider name>/<model>')
  .meta({ format: 'model' });

export const Hit = z.object({
  path: z.string(),
  startLine: z.int(),
  endLine: z.int(),
  text: z.string(),
  page: z.int().optional(),
  /** The headings or declarations that it lies under. */
  heading: z.string(),
  foundBy: z.array(z.enum(['words', 'meaning'])),
});
export type Hit = z.infer<typeof Hit>;

export const ReferenceDocument = z.object({
  documentId: z.string(),
  /** Null in the library. */
  projectId: z.string().nullable(),
  name: z.string(),
  path: z.string(),
  origin: z.string().nullable(),
  characters: z.int(),
  addedAt: z.number(),
});
export type ReferenceDocument = z.infer<typeof ReferenceDocument>;

export const IndexStatus = z.object({
  state: z.enum(['reading', 'embedding', 'paused', 'ready']),
  sources: z.int(),
  /** Sources that are still to be read. */
  waiting: z.int(),
  chunks: z.int(),
  /** Chunks that the embedding model has still to see. */
  unembedded: z.int(),
  /** What is wrong, and what search does meanwhile. */
  warning: z.string().optional(),
});
export type IndexStatus = z.infer<typeof IndexStatus>;
