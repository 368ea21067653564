import { ToolError } from '../../../protocol/result.ts';

export const MB = 1024 * 1024;
export const MAX_ARCHIVE_BYTES = 50 * MB;
export const MAX_ENTRIES = 2000;
export const MAX_FILE_BYTES = 10 * MB;
export const MAX_TOTAL_BYTES = 100 * MB;
const MAX_PATH_LENGTH = 255;
const MAX_DEPTH = 20;

export const quoted = (name: string): string => JSON.stringify(name.slice(0, MAX_PATH_LENGTH));

export function tooMuch(name: string, problem: string): ToolError {
  return new ToolError('LIMIT_EXCEEDED', `${quoted(name)} ${problem}. Leave out what the plugin does not load.`);
}

export function notAFile(name: string, kind: string): ToolError {
  return new ToolError('PERMISSION_DENIED', `${quoted(name)} is ${kind}. A plugin holds only files and folders.`);
}

/** A path within a plugin, without `.` segments. One that any system could read as leading out is refused. */
export function innerPath(name: string): string {
  const refuse = (problem: string): never => {
    throw new ToolError('PERMISSION_DENIED', `${quoted(name)} ${problem}. Paths must stay inside the plugin.`);
  };
  if (/^([\\/]|[a-z]:)/i.test(name)) refuse('is an absolute path');
  if (name.split(/[\\/]/).includes('..')) refuse('has a .. in its path (path traversal)');
  if (name.includes('\\') || name.includes('\0')) refuse('has a backslash or a NUL in its path');
  return name
    .split('/')
    .filter((segment) => segment !== '' && segment !== '.')
    .join('/');
}

/** Holds a plugin's entries to the limits, by their names and sizes alone: before any content is read. */
export class Tally {
  private entries = 0;
  private bytes = 0;

  /** Returns the entry's path. */
  admit(name: string, size: number): string {
    const path = innerPath(name);
    if (path.length > MAX_PATH_LENGTH || path.split('/').length > MAX_DEPTH)
      throw tooMuch(name, `is past the limit of ${MAX_PATH_LENGTH} characters and ${MAX_DEPTH} levels for a path`);
    if (++this.entries > MAX_ENTRIES) throw tooMuch(name, 'is past the limit of 2,000 entries');
    if (size > MAX_FILE_BYTES) throw tooMuch(name, `is over the limit of ${MAX_FILE_BYTES / MB} MB for a file`);
    this.bytes += size;
    if (this.bytes > MAX_TOTAL_BYTES)
      throw tooMuch(name, `takes the plugin past the limit of ${MAX_TOTAL_BYTES / MB} MB in all`);
    return path;
  }
}
