// Preloaded into a server under test. On SIGUSR2 it collects garbage, and writes what is left to its data folder.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  process.on('SIGUSR2', () => {
    // Buffers are counted as freed only by the collection after the one that found them.
    globalThis.gc();
    globalThis.gc();
    const file = join(process.env.BERTH_HOME, 'probe.json');
    const handles = process.getActiveResourcesInfo().length;
    writeFileSync(`${file}.partial`, JSON.stringify({ ...process.memoryUsage(), handles }));
    renameSync(`${file}.partial`, file);
  });
}
