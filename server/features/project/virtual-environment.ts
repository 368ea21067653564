import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface VirtualEnvironment {
  /** Relative to the project. */
  folder: string;
  /** The full paths of the folders that hold its packages. */
  packageFolders: string[];
}

/** What is missing, unreadable or of the wrong kind is no part of an environment. */
function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function statOf(path: string): Stats | undefined {
  return ifReadable(() => statSync(path, { throwIfNoEntry: false }));
}

function packageFoldersUnder(prefix: string): string[] {
  const lib = join(prefix, 'lib');
  const versions = ifReadable(() => readdirSync(lib))?.filter((name) => name.startsWith('python')) ?? [];
  // Windows has no folder for the version, and Debian's own Python calls it dist-packages.
  return ['', ...versions]
    .flatMap((version) => ['site-packages', 'dist-packages'].map((name) => join(lib, version, name)))
    .filter((folder) => statOf(folder)?.isDirectory());
}

/** A project's Python environment, found without running its interpreter, which is the project's code. */
export function virtualEnvironmentOf(root: string): VirtualEnvironment | undefined {
  const isFile = (...parts: string[]): boolean => statOf(join(root, ...parts))?.isFile() === true;
  // Conda's environments have no pyvenv.cfg.
  const folder = ['.venv', 'venv'].find((name) => isFile(name, 'pyvenv.cfg') || isFile(name, 'bin', 'python'));
  if (!folder) return undefined;
  const configuration =
    (isFile(folder, 'pyvenv.cfg') && ifReadable(() => readFileSync(join(root, folder, 'pyvenv.cfg'), 'utf8'))) || '';
  const home = /^home *= *(.+)/m.exec(configuration)?.[1];
  const sharesBase = /^include-system-site-packages *= *true/im.test(configuration);
  const prefixes = [join(root, folder), ...(home && sharesBase ? [dirname(home), home] : [])];
  return { folder, packageFolders: prefixes.flatMap(packageFoldersUnder) };
}
