import fuzzysort from 'fuzzysort';

export interface FoundFile {
  path: string;
  /** The positions in `path` of the characters that matched. */
  indexes: number[];
}

/** Scoring is the costly part, so only this many of the likeliest paths get it. */
const MAX_SCORED = 1500;
const catalogues = new WeakMap<readonly string[], Catalogue>();

/** What is worked out once for a list of paths, by their positions in it. */
interface Catalogue {
  folded: string[];
  /** Which characters each holds, which rules most paths out with one comparison. */
  masks: Int32Array;
  nameStarts: Int32Array;
}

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

function holdsAll(text: string, words: string[]): boolean {
  for (const word of words) if (!holdsInOrder(text, word, 0)) return false;
  return true;
}

/** A bit for each digit. The letters share the other 22, and any other character has none. */
function maskOf(text: string): number {
  let mask = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= 97 && code <= 122) mask |= 1 << (10 + ((code - 97) % 22));
    else if (code >= 48 && code <= 57) mask |= 1 << (code - 48);
  }
  return mask;
}

function catalogueOf(paths: readonly string[]): Catalogue {
  const known = catalogues.get(paths);
  if (known) return known;
  const folded = paths.map(fold);
  const nameStarts = Int32Array.from(folded, (path) => path.lastIndexOf('/') + 1);
  const catalogue = { folded, masks: Int32Array.from(folded, maskOf), nameStarts };
  catalogues.set(paths, catalogue);
  return catalogue;
}

/** The paths that match at all. When they are many, those that hold the words whole, or in the name, come first. */
function candidates(paths: readonly string[], query: string): string[] {
  const { folded, masks, nameStarts } = catalogueOf(paths);
  const words = fold(query).split(' ');
  const last = words.at(-1) ?? '';
  const mask = maskOf(fold(query));
  const byRank = new Map<number, string[]>();
  for (let index = 0; index < paths.length; index++) {
    if (((masks[index] ?? 0) & mask) !== mask) continue;
    const path = folded[index] ?? '';
    if (!holdsAll(path, words)) continue;
    const name = nameStarts[index] ?? 0;
    const whole = path.indexOf(last, name);
    const tier =
      whole === name ? 0 : whole > name ? 1 : path.includes(last) ? 2 : holdsInOrder(path, last, name) ? 3 : 4;
    const rank = tier * 256 + Math.min(255, path.length - name);
    const peers = byRank.get(rank);
    if (!peers) byRank.set(rank, [paths[index] ?? '']);
    else if (peers.length < MAX_SCORED) peers.push(paths[index] ?? '');
  }
  return [...byRank]
    .sort(([a], [b]) => a - b)
    .flatMap(([, peers]) => peers)
    .slice(0, MAX_SCORED);
}

/** Puts first the file that the query names by its whole path, which may be one that is not listed. */
export function withNamed(found: FoundFile[], named: string | undefined, limit: number): FoundFile[] {
  if (named === undefined) return found;
  const first = { path: named, indexes: Array.from({ length: named.length }, (_, at) => at) };
  return [first, ...found.filter(({ path }) => path !== named)].slice(0, limit);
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
