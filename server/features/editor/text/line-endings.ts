import { LINE_ENDINGS, type LineEnding } from '../../../protocol/files/editor.ts';
import { lineOrigins } from './diff.ts';

const ENDING = /\r\n|\r|\n/g;

export function toLf(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

export function withEnding(text: string, eol: LineEnding): string {
  return eol === 'lf' ? toLf(text) : toLf(text).replaceAll('\n', LINE_ENDINGS[eol]);
}

export function lineEndingOf(text: string): LineEnding | 'mixed' {
  if (!text.includes('\r')) return 'lf';
  if (!text.includes('\n')) return 'cr';
  return /\r(?!\n)|(?<!\r)\n/.test(text) ? 'mixed' : 'crlf';
}

/** Gives LF text the endings of `original`. Where those are mixed, each line keeps its own and a new one takes that above. */
export function keepEndings(text: string, original: string): string {
  const eol = lineEndingOf(original);
  if (eol !== 'mixed') return withEnding(text, eol);
  const endings = original.match(ENDING) ?? [];
  const lines = text.split('\n');
  const origins = lineOrigins(original.split(ENDING), lines);
  let ending = endings[0] ?? '\n';
  return lines
    .map((line, index) => {
      if (index === lines.length - 1) return line;
      const own = endings[origins[index] ?? -1] ?? ending;
      // A lone CR and the LF of an empty line after it would read as one ending.
      ending = ending === '\r' && index > 0 && line === '' && own === '\n' ? '\r\n' : own;
      return line + ending;
    })
    .join('');
}
