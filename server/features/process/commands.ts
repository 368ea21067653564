import * as z from 'zod';
import { quoteForShell } from '../../protocol/processes/shell.ts';

const NO_NUL = /^[^\0]*$/;

/** Linux takes at most 128 KiB in one argument. */
export const Command = z.string().trim().min(1).max(40_000).regex(NO_NUL, 'A command cannot hold a NUL character');
export const Variables = z.record(
  z.string().regex(/^[A-Za-z_]\w{0,199}$/, 'A variable is named with letters, digits and _'),
  z.string().max(32_000).regex(NO_NUL, 'A value cannot hold a NUL character'),
);

/** A command with all that alters it, as the user is asked about it and as grants are matched against it. */
export function fullCommand(command: string, folder: string, env: Record<string, string> = {}): string {
  const move = folder ? [`cd ${quoteForShell(folder)} &&`] : [];
  const variables = Object.entries(env).map(([name, value]) => `${name}=${quoteForShell(value)}`);
  return [...move, ...variables, command].join(' ');
}
