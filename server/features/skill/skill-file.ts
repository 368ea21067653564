import { parseDocument } from 'yaml';
import * as z from 'zod';

const MAX_DESCRIPTION_CHARACTERS = 1024;
const FRONT_MATTER = /^---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|$)/s;
/** Other agents take `description: Use when: …`, though YAML does not, so many published skills are written so. */
const BARE_DESCRIPTION = /^description:[ \t]+([^\s"'>|].*: .*?)$(?!\r?\n[ \t])/m;
const Fields = z.object(
  {
    name: z
      .string('Its name is not text.')
      .regex(/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u, 'Its name must be up to 64 letters, digits and hyphens.'),
    description: z.string('It has no description.').trim().min(1, 'It has no description.'),
    'disable-model-invocation': z.unknown().optional(),
  },
  'Its front matter holds no fields.',
);

export interface SkillFile {
  name: string;
  description: string;
  /** Only the user may call it. */
  isManual: boolean;
  body: string;
}

/** Reads a `SKILL.md`. A thrown error says what is wrong with it. */
export function parseSkill(text: string, folderName: string): SkillFile {
  const [whole, head] = FRONT_MATTER.exec(text) ?? [];
  if (!whole || !head) throw new Error('It does not start with front matter between two lines of ---.');
  const document = parseDocument(head.replace(BARE_DESCRIPTION, (_, bare) => `description: ${JSON.stringify(bare)}`));
  const [error] = document.errors;
  if (error) throw new Error(`Its front matter is not valid YAML, at line ${(error.linePos?.[0].line ?? 0) + 1}.`);
  const parsed = Fields.safeParse({ name: folderName, ...document.toJS() });
  if (parsed.error) throw new Error(parsed.error.issues[0]?.message);
  const { name, description } = parsed.data;
  return {
    name,
    description: description.replace(/\s+/g, ' ').slice(0, MAX_DESCRIPTION_CHARACTERS),
    isManual: parsed.data['disable-model-invocation'] === true,
    body: text.slice(whole.length).trim(),
  };
}
