import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { baseName, childOf, parentOf } from '../../protocol/files/paths.ts';
import { pathWithin } from '../project/index.ts';

/** Left out of watching, search and quick open even where no `.gitignore` says so. */
export const ALWAYS_IGNORED = ['.git', 'node_modules'];

/** The rules of one ignore file, which know a project path by its name relative to that file's folder. */
interface Layer {
  rules: Ignore;
  nameOf(path: string): string;
}

function readLayer(file: string, nameOf: Layer['nameOf']): Layer[] {
  try {
    // As git does: a link could lead to a pipe, which would never answer.
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile() && basename(file) === '.gitignore') return [];
    return [{ nameOf, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(readFileSync(file, 'utf8')) }];
  } catch {
    return [];
  }
}

/** The layers from above a project, innermost first: its repository's folders and excludes, then the user's own. */
function outerLayers(root: string): { layers: Layer[]; isInRepository: boolean } {
  const above: string[] = [];
  let top = root;
  while (!existsSync(join(top, '.git')) && dirname(top) !== top) {
    top = dirname(top);
    above.push(top);
  }
  const layerAt = (file: string, base: string): Layer[] => {
    const prefix = pathWithin(base, root) ?? '';
    return readLayer(file, (path) => childOf(prefix, path));
  };
  const own = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  const alone = { layers: layerAt(own, root), isInRepository: false };
  if (!existsSync(join(top, '.git'))) return alone;
  const layers = [
    ...above.flatMap((folder) => layerAt(join(folder, '.gitignore'), folder)),
    ...layerAt(join(top, '.git', 'info', 'exclude'), top),
    ...layerAt(own, top),
  ];
  const isLeftOut = top !== root && layers.some(({ rules, nameOf }) => rules.ignores(nameOf('')));
  return isLeftOut ? alone : { layers, isInRepository: true };
}

/** What `.gitignore` files leave out of a project, as they stood when first needed. It runs no git. */
export class IgnoreRules {
  /** False too for a folder that the repository around it ignores: its rules would hide the whole project. */
  readonly isInRepository: boolean;
  private readonly outer: Layer[];
  private readonly layers = new Map<string, Layer[]>();
  private readonly folders = new Map<string, boolean>();

  constructor(private readonly root: string) {
    ({ layers: this.outer, isInRepository: this.isInRepository } = outerLayers(root));
  }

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
    for (const { rules, nameOf } of this.layersOf(folder)) {
      const { ignored, unignored } = rules.test(nameOf(path) + ending);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  private layersOf(folder: string): Layer[] {
    const layers = this.layers.get(folder) ?? [
      ...readLayer(join(this.root, folder, '.gitignore'), (path) => (folder ? path.slice(folder.length + 1) : path)),
      ...(folder === '' ? this.outer : this.layersOf(parentOf(folder))),
    ];
    this.layers.set(folder, layers);
    return layers;
  }
}
