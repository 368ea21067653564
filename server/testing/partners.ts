import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const FOLDER = join(tmpdir(), 'berth-partners');

/** Installs into a folder of its own, once, and returns that folder. */
function once(name: string, install: (folder: string) => void): string {
  const folder = join(FOLDER, name.replace(/\W+/g, '-'));
  if (!existsSync(join(folder, 'installed'))) {
    mkdirSync(FOLDER, { recursive: true });
    install(folder);
    writeFileSync(join(folder, 'installed'), '');
  }
  return folder;
}

/** The `node_modules` that holds these npm packages. */
export function npmPackages(...specs: string[]): string {
  return join(
    once(specs.join(' '), (folder) => execFileSync('npm', ['install', '--prefix', folder, ...specs])),
    'node_modules',
  );
}

/** The folder of programs of an npm package. */
export function npmPartner(spec: string): string {
  return join(npmPackages(spec), '.bin');
}

/** The folder of programs of a conda-forge package. It needs micromamba. */
export function condaPartner(spec: string): string {
  return join(
    once(spec, (folder) => execFileSync('micromamba', ['create', '-y', '-p', folder, '-c', 'conda-forge', spec])),
    'bin',
  );
}

/** A program from Debian's packages. Installing it needs root. */
export function debianPartner(program: string, name: string): string {
  if (!existsSync(program))
    execFileSync('sh', ['-c', 'apt-get update && apt-get install -y --no-install-recommends "$0"', name]);
  return program;
}
