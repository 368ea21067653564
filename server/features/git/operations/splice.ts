import { linesOf } from '../../../protocol/git/conflicts.ts';
import type { Hunk } from '../../../protocol/git/git.ts';
import { offsetOf } from '../../../protocol/git/hunks.ts';
import { ToolError } from '../../../protocol/result.ts';

const BOM = '\u00ef\u00bb\u00bf';

export function reversed({ oldStart, oldLines, newStart, newLines }: Hunk): Hunk {
  return { oldStart: newStart, oldLines: newLines, newStart: oldStart, newLines: oldLines };
}

/** `base` with each hunk's old lines replaced by its new lines from `source`. All other bytes stay as they are. */
export function splice(base: Buffer, source: Buffer, hunks: readonly Hunk[]): Buffer {
  const [baseText, sourceText] = [base.toString('latin1'), source.toString('latin1')];
  const bare = (text: string): string[] => linesOf(text.startsWith(BOM) ? text.slice(BOM.length) : text);
  const [oldLines, newLines] = [bare(baseText), bare(sourceText)];
  const ending = (/\r?\n/.exec(baseText) ?? /\r?\n/.exec(sourceText))?.[0] ?? '\n';
  const pieces: string[] = [];
  let cursor = 0;
  const inOrder = hunks.toSorted(
    (a, b) => offsetOf(a.oldStart, a.oldLines) - offsetOf(b.oldStart, b.oldLines) || a.newStart - b.newStart,
  );
  for (const hunk of inOrder) {
    const [from, at] = [offsetOf(hunk.oldStart, hunk.oldLines), offsetOf(hunk.newStart, hunk.newLines)];
    if (from < cursor || at < 0 || from + hunk.oldLines > oldLines.length || at + hunk.newLines > newLines.length)
      throw new ToolError(
        'VALIDATION_ERROR',
        'A hunk overlaps another, or lies outside the file. Read the diff again.',
      );
    pieces.push(oldLines.slice(cursor, from).join(''), newLines.slice(at, at + hunk.newLines).join(''));
    cursor = from + hunk.oldLines;
  }
  // What was a file's last line needs an ending once something follows it.
  const text = [...pieces, oldLines.slice(cursor).join('')]
    .filter((piece) => piece !== '')
    .map((piece, at, all) => (at < all.length - 1 && !piece.endsWith('\n') ? piece + ending : piece))
    .join('');
  return Buffer.from(((baseText || sourceText).startsWith(BOM) ? BOM : '') + text, 'latin1');
}
