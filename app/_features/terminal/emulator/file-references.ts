export interface FileReference {
  /** Where it starts in the text, and its length. */
  index: number;
  length: number;
  path: string;
  line: number | undefined;
  column: number | undefined;
}

/** A quoted path, which may hold spaces, or a bare one, which may hold a `(group)`; then a position as compilers, Node or Python print it. */
const REFERENCE =
  /(?:"([^"\s][^"]{0,300}\.\w{1,10})"|((?:[\p{L}\p{M}\p{N}_./@+~$[\]\\-]|(?<=[/\\])\([\w.-]{1,80}\)(?=[\w[]*[/\\]))+))(?::(\d+)(?::(\d+))?|\((\d+), ?(\d+)\)|, line (\d+))?/gu;
const LOOKS_LIKE_FILE = /[^./]\/[^/]|\.[a-z]\w{0,9}$/i;

/** What may name a file in a line of output. Only the disk can tell whether it does. */
export function findFileReferences(text: string): FileReference[] {
  return [...text.matchAll(REFERENCE)].flatMap((match) => {
    const [whole, quoted, bare = '', ...numbers] = match;
    const [line, column] = numbers.filter(Boolean).map(Number);
    const path = quoted ?? bare.replace(/\.+$/, '');
    const isInUrl = path.startsWith('//') && !path.startsWith('///');
    if (isInUrl || !LOOKS_LIKE_FILE.test(path)) return [];
    return { index: match.index, length: line || quoted ? whole.length : path.length, path, line, column };
  });
}
