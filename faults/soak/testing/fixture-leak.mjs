// Preloaded into a server, it leaks memory, a timer and a file with each reading.
import { openSync } from 'node:fs';

process.on('SIGUSR2', () => {
  const kept = Buffer.alloc(1024 * 1024, 1);
  for (let count = 0; count < 3; count++) setInterval(() => kept, 1e6, openSync(process.execPath));
});
