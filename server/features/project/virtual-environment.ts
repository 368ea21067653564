import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface VirtualEnvironment {
  /** Relative to the project. */
  folder: string;
  /** The full paths of the folders that hold its packages. */
  packageFolders: string[];
}

function packageFoldersUnder(prefix: string): string[] {
  const lib = join(prefix, 'lib');
  const versions = existsSync(lib) ? readdirSync(lib).filter((name) => name.startsWith('python')) : [];
  // Windows has no folder for the version, and Debian's own Python calls it dist-packages.
  return ['', ...versions]
    .flatMap((version) => ['site-packages', 'dist-packages'].map((name) => join(lib, version, name)))
    .filter((folder) => existsSync(folder));
}

/** A project's Python environment, found without running its interpreter, which is the project's code. */
export function virtualEnvironmentOf(root: string): VirtualEnvironment | undefined {
  const folder = ['.venv', 'venv'].find((name) => existsSync(join(root, name, 'pyvenv.cfg')));
  if (!folder) return undefined;
  const configuration = readFileSync(join(root, folder, 'pyvenv.cfg'), 'utf8');
  const home = /^home *= *(.+)/m.exec(configuration)?.[1];
  const sharesBase = /^include-system-site-packages *= *true/im.test(configuration);
  const prefixes = [join(root, folder), ...(home && sharesBase ? [dirname(home), home] : [])];
  return { folder, packageFolders: prefixes.flatMap(packageFoldersUnder) };
}
