import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'berth-bench-')));
process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

const cleanups: (() => unknown)[] = [];

/** Runs when the suite ends, the last added first. */
export function defer(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

export async function cleanUp(): Promise<void> {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

export function writeFiles(folder: string, files: Iterable<[string, string]>): void {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** A new folder with these files, removed when the benchmark exits. */
export function scratchFolder(files: Iterable<[string, string]> = []): string {
  const folder = mkdtempSync(join(root, 'd'));
  writeFiles(folder, files);
  return folder;
}

/** `count` source files of about 1 KB, fifty to a folder. */
export function* sourceFiles(count: number): Generator<[string, string]> {
  for (let index = 0; index < count; index++) {
    const lines = Array.from(
      { length: 16 },
      (_, line) => `export const value${index}x${line} = compute(${(index * 31 + line) % 9973}, 'item ${line}');`,
    );
    yield [
      `packages/part${Math.floor(index / 2500)}/group${Math.floor(index / 50) % 50}/module${index}.ts`,
      `${lines.join('\n')}\n`,
    ];
  }
}
