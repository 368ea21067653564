import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { bundled } from '../layout.ts';

const FILES = ['dist/server/main.js', 'dist/catalogue.json', 'dist/web/index.html', 'prisma/migrations', 'templates'];
const PATIENCE_MS = 60_000;

/** Each runs under the bundled Node, in the bundled package. */
const TRIALS = {
  SQLite: "require('sqlite-vec').load(new (require('better-sqlite3'))(':memory:'))",
  'The file watcher': "require('@parcel/watcher')",
  'The keychain module': "require('@napi-rs/keyring')",
  'A terminal':
    "require('node-pty').spawn(process.execPath, ['-v'], {}).onExit(({ exitCode }) => process.exit(exitCode))",
  ripgrep: "import('@vscode/ripgrep').then(({ rgPath }) => require('child_process').execFileSync(rgPath, ['-V']))",
};

/** The program through which node-pty starts a shell on macOS. Archives tend to lose its run bit. */
export function ptyHelpers(berth: string): string[] {
  return ['build/Release', `prebuilds/darwin-${process.arch}`]
    .map((folder) => join(berth, 'node_modules/node-pty', folder, 'spawn-helper'))
    .filter(existsSync);
}

/** What is missing from a resources folder, or cannot be run there. */
export function faultsOfFiles(resources: string, platform: string = process.platform): string[] {
  const { berth, cli, node, npm, launcher } = bundled(resources);
  const commands = ['npm', 'npx'].map((name) => join(dirname(node), platform === 'win32' ? `${name}.cmd` : name));
  const helpers = ptyHelpers(berth);
  const programs = [node, launcher, ...commands, ...helpers];
  const missing = [cli, npm, ...programs, ...FILES.map((file) => join(berth, file))].filter(
    (path) => !existsSync(path),
  );
  const inert = programs.filter((path) => platform !== 'win32' && existsSync(path) && !(statSync(path).mode & 0o001));
  return [
    ...missing.map((path) => `${relative(resources, path)} is missing.`),
    ...inert.map((path) => `${relative(resources, path)} has lost its run bit.`),
    ...(platform === 'darwin' && helpers.length === 0 ? ["node-pty's spawn-helper is missing."] : []),
  ];
}

function faultsOfRunning(resources: string): string[] {
  const { berth, cli, node, npm } = bundled(resources);
  // Under a checkout, a package that was left out would be found in the checkout's own `node_modules`.
  const own = `for (const name of Object.keys(require('./package.json').dependencies)) require('fs').accessSync('node_modules/' + name)`;
  const trials = [
    ...Object.entries({ 'A dependency': own, ...TRIALS }).map(([name, code]) => [
      name,
      '--input-type=commonjs',
      '-e',
      code,
    ]),
    ['The berth command', cli, '--version'],
    ['npm', join(npm, 'bin/npm-cli.js'), '--version'],
  ];
  return trials.flatMap(([name, ...args]) => {
    const { status, stderr, error } = spawnSync(node, args, { cwd: berth, encoding: 'utf8', timeout: PATIENCE_MS });
    return status === 0 ? [] : [`${name} fails under the bundled Node: ${error?.message ?? stderr.trim()}`];
  });
}

/** Throws, naming each fault, unless the folder holds a Berth that works. */
export function verify(folder: string): void {
  const resources = resolve(folder);
  const faults = faultsOfFiles(resources);
  if (faults.length === 0) faults.push(...faultsOfRunning(resources));
  if (faults.length > 0) throw new Error([`${resources} is not fit to ship:`, ...faults].join('\n- '));
}
