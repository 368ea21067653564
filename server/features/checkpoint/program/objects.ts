import type { Git } from './git.ts';

/** A file's bytes, its size alone when it is over the limit, or null when it does not exist. */
export type Content = Buffer | { size: number } | null;

/** A larger file is not drawn as a diff. */
export const MAX_DIFF_BYTES = 5 * 1024 * 1024;
const MAX_HEADER_BYTES = 200;
const READ_AHEAD = { least: 4, most: 512, growth: 4 };

export function describeSubmodule(commit: string): Buffer {
  return Buffer.from(`Submodule at commit ${commit}\n`);
}

/** Git reads names a line at a time. */
function fitsOnLine(name: string): boolean {
  return !/[\r\n]/.test(name);
}

/** Null for a folder, and undefined for what is missing or a submodule. It ends with the first file that does not fit. */
async function readBatch(git: Git, names: readonly string[], maxBytes: number): Promise<(Content | undefined)[]> {
  const input = names.map((name) => `${name}\n`).join('');
  const { stdout } = await git.run(['cat-file', '--batch'], { input, maxBytes: maxBytes + MAX_HEADER_BYTES });
  const contents: (Content | undefined)[] = [];
  for (let at = 0; stdout.includes('\n', at); ) {
    const start = stdout.indexOf('\n', at) + 1;
    const [, type, digits] = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(stdout.toString('latin1', at, start)) ?? [];
    const size = Number(digits ?? -1);
    at = start + size + 1;
    if (type !== 'blob') contents.push(type === 'tree' ? null : undefined);
    else contents.push(at > stdout.length || size > maxBytes ? { size } : stdout.subarray(start, start + size));
  }
  return contents;
}

/** Reads `<tree>:<path>` or `:<stage>:<path>`. */
export async function readObject(git: Git, name: string, maxBytes = MAX_DIFF_BYTES): Promise<Content> {
  const [content] = fitsOnLine(name) ? await readBatch(git, [name], maxBytes) : [];
  if (content !== undefined) return content;
  const objectId = await git.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', name]);
  if (objectId === undefined) return null;
  const [found] = await readBatch(git, [objectId], maxBytes);
  return found === undefined ? describeSubmodule(objectId) : found;
}

/**
 * Reads these files, whatever their size, by their place in the list. While they are asked for in order, each run of
 * git reads further ahead, so that thousands of files take a few runs and not one each.
 */
export function readingAhead(git: Git, names: readonly string[]): (index: number) => Promise<Buffer | null> {
  let window = { start: 0, names: [] as string[], contents: Promise.resolve<(Content | undefined)[]>([]) };
  return async (index) => {
    const name = names[index] ?? '';
    const end = window.start + window.names.length;
    if (index < window.start || index >= end) {
      const wanted = index === end ? window.names.length * READ_AHEAD.growth : 0;
      const count = Math.min(READ_AHEAD.most, Math.max(READ_AHEAD.least, wanted));
      const ahead = names.slice(index, index + count);
      window = { start: index, names: ahead, contents: readBatch(git, ahead.filter(fitsOnLine), MAX_DIFF_BYTES) };
    }
    const { contents } = window;
    const place = window.names.filter(fitsOnLine).indexOf(name);
    const early = (await contents)[place];
    const content = Buffer.isBuffer(early) ? early : await readObject(git, name, Number.POSITIVE_INFINITY);
    return Buffer.isBuffer(content) ? content : null;
  };
}
