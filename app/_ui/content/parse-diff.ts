export interface DiffLine {
  index: number;
  kind: 'added' | 'removed' | 'context' | 'note';
  /** In the old file for a removed line, else in the new. */
  number?: number | undefined;
  text: string;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const HEADER = /^(diff |index |Index: |={10,}$)/;

/** Takes a diff that is cut short or has no hunk headers too, and hides no line but the files' headers. */
export function parseDiff(diff: string): DiffLine[] {
  const source = diff.replace(/\n$/, '').split('\n');
  const lines: DiffLine[] = [];
  const files: DiffLine[] = [];
  let [oldAt, oldEnd, newAt, newEnd] = [0, 0, 0, 0];
  for (let index = 0; index < source.length; index++) {
    const text = source[index] ?? '';
    const isInHunk = oldAt < oldEnd || newAt < newEnd;
    const hunk = HUNK.exec(text);
    const next = source[index + 1];
    if (hunk) {
      [oldAt, newAt] = [Number(hunk[1]), Number(hunk[3])];
      [oldEnd, newEnd] = [oldAt + Number(hunk[2] ?? 1), newAt + Number(hunk[4] ?? 1)];
      lines.push({ index, kind: 'note', text });
    } else if (!isInHunk && text.startsWith('--- ') && next?.startsWith('+++ ')) {
      const name = (next.includes('/dev/null') ? text : next).slice(4).replace(/^[ab]\//, '');
      const file: DiffLine = { index: index++, kind: 'note', text: name };
      files.push(file);
      lines.push(file);
    } else if (text.startsWith('+')) {
      lines.push({ index, kind: 'added', number: isInHunk ? newAt++ : undefined, text: text.slice(1) });
    } else if (text.startsWith('-')) {
      lines.push({ index, kind: 'removed', number: isInHunk ? oldAt++ : undefined, text: text.slice(1) });
    } else if (text.startsWith(' ') || text === '') {
      oldAt += Number(isInHunk);
      lines.push({ index, kind: 'context', number: isInHunk ? newAt++ : undefined, text: text.slice(1) });
    } else if (!HEADER.test(text)) {
      lines.push({ index, kind: 'note', text });
    }
  }
  return files.length === 1 ? lines.filter((line) => line !== files[0]) : lines;
}

/** The gutter has the line numbers, so a hunk's header is only a gap, and above the first line not even that. */
export function withPlainGaps(lines: DiffLine[]): DiffLine[] {
  return lines.flatMap((line, position) => {
    if (line.kind !== 'note' || !HUNK.test(line.text)) return line;
    return position === 0 ? [] : { ...line, text: line.text.replace(HUNK, '⋯') };
  });
}
