import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Core, STAGED_NAME, staging } from '../../core/index.ts';

async function sweep(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((each) => STAGED_NAME.test(each))) {
    const file = join(folder, name);
    if ((await lstat(file)).ctimeMs < performance.timeOrigin) await rm(file);
  }
}

/** A crash in mid-save leaves a temporary file in the user's project. Its folder is noted, and the next start sweeps it. */
export function removeLeftovers({ paths, ready, onShutdown }: Core): void {
  const list = join(paths.home, 'saving-in');
  const earlier = existsSync(list) ? readFileSync(list, 'utf8').split('\0').filter(Boolean) : [];
  const noted = new Set(earlier);
  let sweeping: Promise<unknown> | undefined;
  ready.on(() => {
    sweeping = Promise.allSettled(earlier.map(sweep));
  });
  const stop = staging.on((folder) => {
    try {
      if (!noted.has(folder)) appendFileSync(list, `${folder}\0`);
      noted.add(folder);
    } catch {
      // The save matters more than its note.
    }
  });
  onShutdown(async () => {
    stop();
    if (await sweeping) rmSync(list, { force: true });
  });
}
