import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Step {
  name: string;
  /** Shown while it runs. */
  doing: string;
  inputs(): string[];
  output: string;
  run(): Promise<void>;
}

const STAMPS = '.cache/build';

/** The files under these paths, tests left out. */
export function filesUnder(...paths: string[]): string[] {
  return paths
    .filter((path) => existsSync(path))
    .flatMap((path) =>
      statSync(path).isFile()
        ? [path]
        : readdirSync(path, { recursive: true, withFileTypes: true })
            .filter((entry) => entry.isFile())
            .map((entry) => join(entry.parentPath, entry.name)),
    )
    .filter((file) => !/\.test\.ts$/.test(file))
    .sort();
}

/** Runs a step unless its inputs are what they were the last time. */
export async function runStep({ name, doing, inputs, output, run }: Step): Promise<void> {
  const hash = createHash('sha256');
  for (const file of [...inputs(), ...filesUnder('package-lock.json', 'scripts/build')])
    hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  const stamp = join(STAMPS, name);
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  const startedAt = performance.now();
  console.error(`${doing}…`);
  rmSync(stamp, { force: true });
  await run();
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, digest);
  console.error(`  done in ${((performance.now() - startedAt) / 1000).toFixed(1)} s`);
}
