// Installs the dependencies when the lock file or Node has changed. Plain JavaScript: nothing is installed yet.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const STAMP = 'node_modules/.berth-installed';

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Berth needs Node 20.19 or newer, and this is ${process.version}.`);
  process.exit(1);
}

const wanted = `${createHash('sha256').update(readFileSync('package-lock.json')).digest('hex')} ${process.versions.modules}`;
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== wanted) {
  console.error('Installing dependencies. This takes a few minutes the first time…');
  // The flags undo what `npm install --global` and NODE_ENV=production would otherwise pass down.
  const { status } = spawnSync('npm ci --global=false --prefix . --include=dev --no-audit --no-fund', {
    shell: true,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, BERTH_INSTALLING: '1' },
  });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(STAMP, wanted);
}
