import { isUtf8 } from 'node:buffer';
import { ENCODINGS, type Encoding } from '../../../protocol/files/editor.ts';
import { ToolError } from '../../../protocol/result.ts';
import { lineOrigins } from './diff.ts';

export interface Decoded {
  /** Without a byte order mark, and with the line endings that the bytes have. */
  text: string;
  encoding: Encoding;
}

const BOM = '\ufeff';
/** As git does, a NUL among the first bytes marks a file as binary. */
const SNIFFED_BYTES = 8000;
const AFTER_ENDING = /(?<=\n|\r(?!\n))/;

const charsetOf = (encoding: Encoding): string => encoding.replace(/-bom$/, '');
const hasBom = (encoding: Encoding): boolean => encoding.endsWith('-bom');

async function detect(bytes: Buffer): Promise<Encoding | undefined> {
  const mark = bytes.toString('hex', 0, 4);
  if (mark.startsWith('fffe') && mark !== 'fffe0000') return 'utf-16le-bom';
  if (mark.startsWith('feff')) return 'utf-16be-bom';
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) return undefined;
  if (mark.startsWith('efbbbf')) return 'utf-8-bom';
  if (isUtf8(bytes)) return 'utf-8';
  return (await import('./legacy.ts')).guessEncoding(bytes);
}

async function decodeAs(bytes: Buffer, encoding: Encoding): Promise<string> {
  const charset = charsetOf(encoding);
  const text =
    charset === 'utf-8' ? bytes.toString() : (await import('./legacy.ts')).decode(bytes, charset, { stripBOM: false });
  return hasBom(encoding) && text.startsWith(BOM) ? text.slice(1) : text;
}

/** Undefined for binary data. */
export async function decode(bytes: Buffer, known?: Encoding): Promise<Decoded | undefined> {
  const encoding = known ?? (await detect(bytes));
  return encoding && { text: await decodeAs(bytes, encoding), encoding };
}

async function encoderFor(encoding: Encoding): Promise<(text: string) => Buffer> {
  const charset = charsetOf(encoding);
  if (charset === 'utf-8') return (text) => Buffer.from(text);
  const iconv = await import('./legacy.ts');
  return (text) => Buffer.from(iconv.encode(text, charset));
}

/** Names the first character that did not survive. `firstLine` is the number of the text's first line. */
async function assertHeld(text: string, bytes: Buffer, encoding: Encoding, firstLine = 1): Promise<void> {
  const read = await decodeAs(bytes, charsetOf(encoding) as Encoding);
  if (read === text) return;
  let index = 0;
  while (read[index] === text[index]) index++;
  const code = text.codePointAt(index) ?? 0;
  const name = `"${String.fromCodePoint(code)}" (U+${code.toString(16).toUpperCase().padStart(4, '0')})`;
  const line = firstLine + text.slice(0, index + 1).split(AFTER_ENDING).length - 1;
  const remedy = encoding.startsWith('utf')
    ? 'It is half of a character: remove it.'
    : 'Remove it, or save the file as UTF-8.';
  throw new ToolError('VALIDATION_ERROR', `${ENCODINGS[encoding]} cannot hold ${name} on line ${line}. ${remedy}`);
}

/**
 * Refuses a character that the encoding lacks. Some bytes do not survive decoding (invalid ones, and characters that
 * Shift JIS has twice), so in such a file the lines that are as in `previous` keep their very bytes.
 */
export async function encode(
  text: string,
  encoding: Encoding,
  previous?: Decoded & { bytes: Buffer },
): Promise<Buffer> {
  const encoder = await encoderFor(encoding);
  const marked = (each: string): string => (hasBom(encoding) ? BOM + each : each);
  if (
    previous?.encoding !== encoding ||
    encoding.startsWith('utf-16') ||
    encoder(marked(previous.text)).equals(previous.bytes)
  ) {
    const bytes = encoder(marked(text));
    await assertHeld(marked(text), bytes, encoding);
    return bytes;
  }
  const oldLines = marked(previous.text).split(AFTER_ENDING);
  const oldBytes = previous.bytes.toString('latin1').split(AFTER_ENDING);
  const lines = marked(text).split(AFTER_ENDING);
  const origins = lineOrigins(oldLines, lines);
  const bytesOfLine = new Map(oldLines.map((line, index) => [line, oldBytes[index]]));
  const pieces: string[] = [];
  for (const [index, line] of lines.entries()) {
    const origin = origins[index] ?? -1;
    let piece = oldLines[origin] === line ? oldBytes[origin] : bytesOfLine.get(line);
    if (piece === undefined) {
      const bytes = encoder(line);
      await assertHeld(line, bytes, encoding, index + 1);
      piece = bytes.toString('latin1');
    }
    pieces.push(piece);
  }
  return Buffer.from(pieces.join(''), 'latin1');
}
