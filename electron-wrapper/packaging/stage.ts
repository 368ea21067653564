import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build } from 'esbuild';
import manifest from '../../package.json' with { type: 'json' };
import { bundled } from '../layout.ts';
import { ptyHelpers } from './verify.ts';

const isWindows = process.platform === 'win32';
const LAUNCHER = isWindows
  ? '@"%~dp0..\\node\\node.exe" "%~dp0..\\berth\\dist\\berth.cjs" %*\r\n'
  : '#!/bin/sh\nhere=$(dirname "$0")\nexec "$here/../node/bin/node" "$here/../berth/dist/berth.cjs" "$@"\n';

/** Bundles what runs inside Electron. It needs no `node_modules`. */
export async function buildApp(folder: string): Promise<void> {
  await build({
    entryPoints: ['electron-wrapper/main.ts', 'electron-wrapper/preload.ts'],
    outdir: folder,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    external: ['electron', 'bufferutil', 'utf-8-validate'],
  });
  const { version, description, license } = manifest;
  const app = { name: 'berth-desktop', productName: 'Berth', main: 'main.cjs', version, description, license };
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...app, author: 'The Berth contributors' }));
}

/** The installed packages that the server needs at run time, as they were built for this Node. */
function productionPackages(): string[] {
  const { packages }: { packages: Record<string, { dev?: boolean; devOptional?: boolean }> } = JSON.parse(
    readFileSync('package-lock.json', 'utf8'),
  );
  return Object.entries(packages).flatMap(([path, { dev, devOptional }]) =>
    path && !dev && !devOptional && existsSync(path) ? [path] : [],
  );
}

function stageRuntime(resources: string): void {
  const shared = Object.entries(process.config.variables).some(([name, on]) => name.startsWith('node_shared') && on);
  if (shared) throw new Error("This Node needs its system's libraries. Package with a build from nodejs.org.");
  const { node, npm, runtime } = bundled(resources);
  const source = realpathSync(process.execPath);
  const prefix = isWindows ? dirname(source) : dirname(dirname(source));
  cpSync(source, node);
  cpSync(join(prefix, relative(runtime, npm)), npm, { recursive: true, verbatimSymlinks: true });
  if (existsSync(join(prefix, 'LICENSE'))) cpSync(join(prefix, 'LICENSE'), join(runtime, 'LICENSE'));
  for (const name of ['npm', 'npx']) {
    const program = join(dirname(node), name);
    if (isWindows) cpSync(join(prefix, `${name}.cmd`), `${program}.cmd`);
    else symlinkSync(`../lib/node_modules/npm/bin/${name}-cli.js`, program);
  }
}

/** Gathers the server, the CLI, the templates and the running Node, with which the native modules agree. */
export function stageResources(resources: string): void {
  rmSync(resources, { recursive: true, force: true });
  const { berth, launcher } = bundled(resources);
  const isForHere = (path: string): boolean =>
    !/[\\/]prebuilds[\\/]/.test(path) || path.includes(`${process.platform}-${process.arch}`);
  for (const path of ['package.json', 'LICENSE', ...manifest.files, ...productionPackages()])
    cpSync(path, join(berth, path), { recursive: true, verbatimSymlinks: true, filter: isForHere });
  for (const helper of ptyHelpers(berth)) chmodSync(helper, 0o755);
  stageRuntime(resources);
  mkdirSync(dirname(launcher));
  writeFileSync(launcher, LAUNCHER, { mode: 0o755 });
}
