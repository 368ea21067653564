// Installs the dependencies unless they are current. Plain JavaScript, since nothing is installed yet.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Berth needs Node 20.19 or newer, and this is ${process.version}.`);
  process.exit(1);
}

function isInstalled() {
  try {
    // SQLite's binary is built for one version of Node.
    new (createRequire(import.meta.url)('better-sqlite3'))(':memory:').close();
    return (
      existsSync('node_modules/tsx') &&
      statSync('node_modules/.package-lock.json').mtimeMs >= statSync('package-lock.json').mtimeMs
    );
  } catch {
    return false;
  }
}

// The install below runs this package's `prepare`, which must not start another.
if (!process.env.BERTH_INSTALLING && !isInstalled()) {
  console.error('Installing dependencies. This takes a few minutes the first time…');
  // The flags undo what `npm install --global`, NODE_ENV=production and `npm run -s` would otherwise pass down.
  const { status } = spawnSync('npm ci --global=false --prefix . --include=dev --loglevel=error --no-audit --no-fund', {
    shell: true,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, BERTH_INSTALLING: '1', JOBS: 'max' },
  });
  process.exitCode = status ?? 1;
}
