import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { baseName, parentOf } from '../../protocol/paths.ts';
import { pathWithin } from '../project/index.ts';

/** Left out of watching, search and quick open even where no `.gitignore` says so. */
export const ALWAYS_IGNORED = ['.git', 'node_modules'];

/** The rules of one ignore file, which apply to paths under `base`. */
interface Layer {
  base: string;
  rules: Ignore;
}

function readLayer(file: string, base: string): Layer[] {
  try {
    return [{ base, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(readFileSync(file, 'utf8')) }];
  } catch {
    return [];
  }
}

/** The layers from above a project, innermost first: its repository's folders and excludes, then the user's own. */
function outerLayers(root: string): Layer[] {
  const above: string[] = [];
  let top = root;
  while (!existsSync(join(top, '.git')) && dirname(top) !== top) {
    top = dirname(top);
    above.push(top);
  }
  const own = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  if (!existsSync(join(top, '.git'))) return readLayer(own, root);
  const layers = [
    ...above.flatMap((folder) => readLayer(join(folder, '.gitignore'), folder)),
    ...readLayer(join(top, '.git', 'info', 'exclude'), top),
    ...readLayer(own, top),
  ];
  // A project that was opened inside an ignored folder would otherwise be ignored whole.
  return layers.filter(({ base, rules }) => base === root || !rules.ignores(`${pathWithin(base, root)}/`));
}

/** What `.gitignore` files leave out of a project, as they stood when first needed. It runs no git. */
export class IgnoreRules {
  private readonly layers = new Map<string, Layer[]>();
  private readonly folders = new Map<string, boolean>();

  constructor(private readonly root: string) {}

  ignoresFolder(path: string): boolean {
    if (path === '') return false;
    const ignored = this.folders.get(path) ?? this.decide(path, '/');
    this.folders.set(path, ignored);
    return ignored;
  }

  ignoresFile(path: string): boolean {
    return this.decide(path, '');
  }

  private decide(path: string, ending: string): boolean {
    const folder = parentOf(path);
    if (ALWAYS_IGNORED.includes(baseName(path)) || this.ignoresFolder(folder)) return true;
    for (const { base, rules } of this.layersOf(folder)) {
      const { ignored, unignored } = rules.test(`${pathWithin(base, join(this.root, path))}${ending}`);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  private layersOf(folder: string): Layer[] {
    const base = join(this.root, folder);
    const layers = this.layers.get(folder) ?? [
      ...readLayer(join(base, '.gitignore'), base),
      ...(folder === '' ? outerLayers(this.root) : this.layersOf(parentOf(folder))),
    ];
    this.layers.set(folder, layers);
    return layers;
  }
}
