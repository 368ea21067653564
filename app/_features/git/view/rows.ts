import type { GitFile } from '@protocol/git/git.ts';
import type { Section } from '../actions/open.ts';

export interface Row {
  id: string;
  section: Section;
  /** Empty for a section's heading. */
  path: string;
  name: string;
  depth: number;
  /** A heading or a folder has the number of files under it instead. */
  file?: GitFile;
  count: number;
}

interface Folder {
  folders: Map<string, Folder>;
  files: GitFile[];
  count: number;
}

const SECTIONS: [Section, string, (file: GitFile) => unknown][] = [
  ['conflicts', 'Conflicts', ({ conflict }) => conflict],
  ['staged', 'Staged', ({ staged }) => staged],
  ['unstaged', 'Changes', ({ unstaged }) => unstaged],
];
const { compare } = new Intl.Collator(undefined, { numeric: true });

function folderOf(files: readonly GitFile[], isTree: boolean): Folder {
  const root: Folder = { folders: new Map(), files: [], count: files.length };
  for (const file of files) {
    let folder = root;
    for (const name of isTree ? file.path.split('/').slice(0, -1) : []) {
      const inner = folder.folders.get(name) ?? { folders: new Map(), files: [], count: 0 };
      folder.folders.set(name, inner);
      folder = inner;
      folder.count++;
    }
    folder.files.push(file);
  }
  return root;
}

/** The rows on show. A folder that holds only another folder shares its row. */
export function rowsOf(files: readonly GitFile[], isTree: boolean, collapsed: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  const add = (section: Section, folder: Folder, path: string, name: string, depth: number): void => {
    const inner = [...folder.folders].sort(([a], [b]) => compare(a, b));
    const [only] = inner;
    if (depth > 0 && only && inner.length === 1 && folder.files.length === 0) {
      add(section, only[1], `${path}/${only[0]}`, `${name}/${only[0]}`, depth);
      return;
    }
    const id = `${section}:${path}/`;
    rows.push({ id, section, path, name, depth, count: folder.count });
    if (collapsed.has(id)) return;
    for (const [each, below] of inner) add(section, below, path ? `${path}/${each}` : each, each, depth + 1);
    for (const file of folder.files.sort((a, b) => compare(a.path, b.path))) {
      const own = file.path.slice(file.path.lastIndexOf('/') + 1);
      rows.push({
        id: `${section}:${file.path}`,
        section,
        path: file.path,
        name: own,
        depth: depth + 1,
        file,
        count: 1,
      });
    }
  };
  for (const [section, title, belongs] of SECTIONS) {
    const own = files.filter(belongs);
    if (own.length > 0) add(section, folderOf(own, isTree), '', title, 0);
  }
  return rows;
}
