import fuzzysort from 'fuzzysort';

export interface FoundFile {
  path: string;
  /** The positions in `path` of the characters that matched. */
  indexes: number[];
}

/** Scoring is the costly part, so only this many of the likeliest paths get it. */
const MAX_SCORED = 1500;
const foldedLists = new WeakMap<readonly string[], string[]>();

/** Without case or accents, as the scorer compares. */
function fold(text: string): string {
  const lower = text.toLowerCase();
  return /[^ -~]/.test(lower) ? lower.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : lower;
}

function holdsInOrder(text: string, word: string, from: number): boolean {
  let at = from;
  for (let index = 0; index < word.length; index++) {
    at = text.indexOf(word.charAt(index), at) + 1;
    if (at === 0) return false;
  }
  return true;
}

/** The paths that match at all. When they are many, those that hold the words whole, or in the name, come first. */
function candidates(paths: readonly string[], query: string): string[] {
  const folded = foldedLists.get(paths) ?? paths.map(fold);
  foldedLists.set(paths, folded);
  const words = fold(query).split(' ');
  const last = words.at(-1) ?? '';
  const byRank: string[][] = [];
  folded.forEach((path, index) => {
    if (!words.every((word) => holdsInOrder(path, word, 0))) return;
    const name = path.lastIndexOf('/') + 1;
    const whole = path.lastIndexOf(last);
    const tier = whole === name ? 0 : whole > name ? 1 : whole >= 0 ? 2 : holdsInOrder(path, last, name) ? 3 : 4;
    const rank = tier * 256 + Math.min(255, path.length - name);
    byRank[rank] ??= [];
    byRank[rank].push(paths[index] ?? '');
  });
  return byRank.flat().slice(0, MAX_SCORED);
}

/** The best matches first. A match in the file's name outranks any that needs its folders. */
export function findFiles(paths: readonly string[], given: string, limit: number): FoundFile[] {
  const query = given.trim().replace(/\s+/g, ' ').replaceAll('\\', '/').replace(/^\.\//, '');
  if (query === '') {
    const shallow = paths.filter((path) => !path.includes('/'));
    const rest = paths.slice(0, limit * 2).filter((path) => path.includes('/'));
    return [...shallow, ...rest].slice(0, limit).map((path) => ({ path, indexes: [] }));
  }
  const scored = candidates(paths, query).map((path) => {
    const start = path.lastIndexOf('/') + 1;
    const inName = fuzzysort.single(query, path.slice(start));
    if (inName) return { path, score: 1 + inName.score, indexes: inName.indexes.map((index) => index + start) };
    const inPath = fuzzysort.single(query, path);
    return { path, score: inPath?.score ?? 0, indexes: [...(inPath?.indexes ?? [])] };
  });
  fuzzysort.cleanup();
  return scored
    .sort((a, b) => b.score - a.score || a.path.length - b.path.length)
    .slice(0, limit)
    .map(({ path, indexes }) => ({ path, indexes }));
}
