import * as z from 'zod';
import { ENCODINGS, type Encoding } from '../../../protocol/files/editor.ts';
import { ProjectId, ProjectPath } from '../../../protocol/schemas.ts';

export const File = z.object({ projectId: ProjectId, path: ProjectPath });
export const EncodingName = z.enum(Object.keys(ENCODINGS) as Encoding[]);
export const Eol = z.enum(['lf', 'crlf', 'cr']);
export const Line = z.int().min(1);
export const Version = z.string().min(1).max(200);

export const WrittenFiles = z.object({
  groupId: z.string(),
  files: z.array(z.object({ path: z.string(), version: z.string().nullable() })),
});
