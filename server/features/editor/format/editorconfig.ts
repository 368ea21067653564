import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Props } from 'editorconfig';
import { type Encoding, type Indentation, LINE_ENDINGS, type LineEnding } from '../../../protocol/files/editor.ts';
import { applyHunks, hunksBetween } from '../text/diff.ts';

export interface FileStyle {
  indentation: Indentation;
  /** For a new file. One that exists keeps its own. */
  encoding?: Encoding | undefined;
  eol?: LineEnding | undefined;
  trimsWhitespace?: boolean;
  wantsFinalNewline?: boolean;
}

const CHARSETS: Record<string, Encoding> = {
  latin1: 'windows-1252',
  'utf-8-bom': 'utf-8-bom',
  'utf-16le': 'utf-16le-bom',
  'utf-16be': 'utf-16be-bom',
};

async function isConfigured(folder: string): Promise<boolean> {
  const found = await stat(join(folder, '.editorconfig')).catch(() => undefined);
  return found ? found.isFile() : dirname(folder) !== folder && isConfigured(dirname(folder));
}

/** What `.editorconfig` says about a file. The parser loads only where there is one. */
export async function styleOf(absolute: string): Promise<FileStyle> {
  const props: Props = (await isConfigured(dirname(absolute)))
    ? await (await import('editorconfig')).parse(absolute)
    : {};
  const count = (value: unknown): number | undefined => (typeof value === 'number' && value > 0 ? value : undefined);
  const eol = String(props.end_of_line);
  return {
    indentation: {
      insertSpaces: props.indent_style === 'space' ? true : props.indent_style === 'tab' ? false : undefined,
      indentSize: count(props.indent_size),
      tabSize: count(props.tab_width),
      maxLineLength: count(props.max_line_length),
    },
    encoding: CHARSETS[String(props.charset)],
    eol: eol in LINE_ENDINGS ? (eol as LineEnding) : undefined,
    trimsWhitespace: props.trim_trailing_whitespace === true,
    wantsFinalNewline: props.insert_final_newline === true,
  };
}

function trimBlanks(line: string): string {
  let end = line.length;
  while (line[end - 1] === ' ' || line[end - 1] === '\t') end--;
  return line.slice(0, end);
}

/** Applies the whitespace rules to the lines that differ from `saved`, and leaves every other line alone. */
export function tidy(text: string, saved: string, { trimsWhitespace, wantsFinalNewline }: FileStyle): string {
  if (!trimsWhitespace && !wantsFinalNewline) return text;
  const lines = saved.split('\n');
  const hunks = hunksBetween(lines, text.split('\n'));
  const trimmed = trimsWhitespace
    ? applyHunks(
        lines,
        hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(trimBlanks) })),
      ).join('\n')
    : text;
  const lacksNewline = hunks.at(-1)?.end === lines.length && trimmed !== '' && !trimmed.endsWith('\n');
  return wantsFinalNewline && lacksNewline ? `${trimmed}\n` : trimmed;
}
