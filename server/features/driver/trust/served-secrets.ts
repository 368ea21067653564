import { existsSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { unescape as decode } from 'node:querystring';
import { isSecretPath } from '../../../core/index.ts';
import { pathWithin } from '../../project/index.ts';

/** Where dev servers look for the file that an address names. */
const SERVED_FOLDERS = ['', 'public', 'static'];
/** What a bundler adds to a name that has no file. */
const ENDINGS = ['', '.json', '.js', '.ts'];

/** The paths that a server may take this text for, relative to the project where they lie in it. */
function readingsOf(text: string, root: string | undefined): string[] {
  const decoded = [decode(text), decode(decode(text))];
  const cut = decoded.flatMap((each) => [each, each.replace(/[?#;\0].*/s, '')]);
  return [...new Set(cut)].map((each) => {
    const path = posix
      .normalize(`/${each.replaceAll('\\', '/')}`)
      .replace(/^\/(@fs|@id|file:)(?=\/)/, '')
      // A source map holds its file, and Windows ignores the rest.
      .replace(/(\.map|::\$DATA)$/i, '')
      .replace(/(?<![/. ])[/. ]+$/, '');
    return (root && pathWithin(root, path.replace(/^\/(?=[a-z]:)/i, ''))) || path.slice(1);
  });
}

/** The files of the project that a path may lead to, through links too. */
function filesAt(path: string, root: string): string[] {
  const endings = posix.extname(path) ? [''] : ENDINGS;
  return SERVED_FOLDERS.flatMap((folder) => endings.map((ending) => join(root, folder, path + ending)))
    .filter((file) => existsSync(file))
    .flatMap((file) => pathWithin(root, realpathSync.native(file)) ?? []);
}

/**
 * The secret files that a dev server of the project at `root` may answer this address with. Its path counts by name
 * alone, since the server's own root is not known. A value in its query counts only if there is such a file.
 */
export function secretFilesAt({ pathname, searchParams }: URL, root: string | undefined): string[] {
  const existing = (path: string): string[] => (root ? filesAt(path, root).filter(isSecretPath) : []);
  const inPath = readingsOf(pathname, root).flatMap((path) => {
    const files = existing(path);
    return files.length > 0 || !isSecretPath(path) ? files : path;
  });
  const inQuery = [...searchParams.values()].flatMap((value) => readingsOf(value, root).filter(isSecretPath));
  return [...new Set([...inPath, ...inQuery.flatMap(existing)])];
}
