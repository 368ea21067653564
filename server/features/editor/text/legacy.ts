// What only files that are not UTF-8 need. Its tables load with the first such file.
import { chardet } from 'jschardet';
import type { Encoding } from '../../../protocol/files/editor.ts';

export { decode, encode } from 'iconv-lite';

/** The encodings worth guessing, by the detector's names for them. The user can choose the rarer ones. */
const MULTI_BYTE: Record<string, Encoding> = {
  'utf-8': 'utf-8',
  cp932: 'shift_jis',
  euc_jis_2004: 'euc-jp',
  cp949: 'euc-kr',
  gb18030: 'gb18030',
  big5hkscs: 'big5',
};
const SINGLE_BYTE: Record<string, Encoding> = {
  ...Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((digit) => [`cp125${digit}`, `windows-125${digit}` as Encoding])),
  cp874: 'windows-874',
  'iso8859-2': 'iso-8859-2',
  'koi8-r': 'koi8-r',
};
const includeEncodings = [...Object.keys(MULTI_BYTE), ...Object.keys(SINGLE_BYTE)];
/** Any bytes fit a single-byte encoding. Under this score, too few letters speak against the commonest one. */
const MIN_CONFIDENCE = 0.09;

const SAMPLED_PIECES = 200;

/** The text around what is not ASCII. In source code, the rest would outweigh the one comment that tells. */
function sampleOf(bytes: Buffer): Buffer {
  const text = bytes.toString('latin1');
  const pieces: string[] = [];
  for (const { 0: piece, index } of text.matchAll(/[\x80-\xff][^\r\n]*/g)) {
    const lead = /[^\r\n\x80-\xff]*$/.exec(text.slice(Math.max(0, index - 40), index))?.[0];
    if (pieces.push(`${lead}${piece}\n`) === SAMPLED_PIECES) break;
  }
  return Buffer.from(pieces.join(''), 'latin1');
}

export function guessEncoding(bytes: Buffer): Encoding {
  const { encoding, confidence } = chardet.detect(sampleOf(bytes), { includeEncodings, compatNames: false });
  const name = encoding ?? '';
  return MULTI_BYTE[name] ?? (confidence >= MIN_CONFIDENCE ? SINGLE_BYTE[name] : undefined) ?? 'windows-1252';
}
