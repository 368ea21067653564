/** The largest file that is read or written as text. */
export const MAX_TEXT_BYTES = 32 * 1024 * 1024;

/** The encodings that a file can be opened and saved in, with the names that people know them by. */
export const ENCODINGS = {
  'utf-8': 'UTF-8',
  'utf-8-bom': 'UTF-8 with BOM',
  'utf-16le-bom': 'UTF-16 LE',
  'utf-16be-bom': 'UTF-16 BE',
  'utf-16le': 'UTF-16 LE without BOM',
  'utf-16be': 'UTF-16 BE without BOM',
  'windows-1252': 'Windows-1252',
  'windows-1250': 'Windows-1250',
  'windows-1251': 'Windows-1251',
  'windows-1253': 'Windows-1253',
  'windows-1254': 'Windows-1254',
  'windows-1255': 'Windows-1255',
  'windows-1256': 'Windows-1256',
  'windows-1257': 'Windows-1257',
  'windows-1258': 'Windows-1258',
  'windows-874': 'Windows-874',
  'iso-8859-2': 'ISO 8859-2',
  'iso-8859-5': 'ISO 8859-5',
  'iso-8859-6': 'ISO 8859-6',
  'iso-8859-7': 'ISO 8859-7',
  'iso-8859-8': 'ISO 8859-8',
  'iso-8859-9': 'ISO 8859-9',
  'iso-8859-15': 'ISO 8859-15',
  'koi8-r': 'KOI8-R',
  macintosh: 'Mac Roman',
  shift_jis: 'Shift JIS',
  'euc-jp': 'EUC-JP',
  'euc-kr': 'EUC-KR',
  gb18030: 'GB 18030',
  big5: 'Big5',
} as const;
export type Encoding = keyof typeof ENCODINGS;

export const LINE_ENDINGS = { lf: '\n', crlf: '\r\n', cr: '\r' } as const;
export type LineEnding = keyof typeof LINE_ENDINGS;

/** Replaces a range of UTF-16 offsets. The edits of one list are in order, apart, and all refer to the text before. */
export type TextEdit = [from: number, to: number, insert: string];

export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let done = 0;
  for (const [from, to, insert] of edits) {
    if (from < done || to < from || to > text.length) throw new RangeError('The edits do not fit the text.');
    result += text.slice(done, from) + insert;
    done = to;
  }
  return result + text.slice(done);
}

/** The one edit that spans all differences. It never cuts a surrogate pair. */
export function spanningEdit(before: string, after: string): TextEdit {
  const shorter = Math.min(before.length, after.length);
  const isSecondHalf = (text: string, index: number): boolean => (text.charCodeAt(index) & 0xfc00) === 0xdc00;
  let head = 0;
  while (head < shorter && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  if (head > 0 && isSecondHalf(before, head)) head--;
  let tail = 0;
  while (
    tail < shorter - head &&
    before.charCodeAt(before.length - tail - 1) === after.charCodeAt(after.length - tail - 1)
  )
    tail++;
  if (tail > 0 && isSecondHalf(before, before.length - tail)) tail--;
  return [head, before.length - tail, after.slice(head, after.length - tail)];
}

export interface DraftSummary {
  projectId: string;
  path: string;
  hasConflicts: boolean;
}

/** `added` lines from `line` on took the place of the `removed` ones. */
export interface ReviewHunk {
  line: number;
  added: number;
  removed: string[];
}

/** All that the editor shows of an open file besides its text. */
export interface DocumentState {
  isDirty: boolean;
  hasConflicts: boolean;
  /** `unreadable` once the file has become binary, too large or a folder. */
  onDisk: 'text' | 'missing' | 'unreadable';
  isReadOnly: boolean;
  encoding: Encoding;
  eol: LineEnding | 'mixed';
  hasFinalNewline: boolean;
  review: { callerName: string; hunks: ReviewHunk[] } | null;
}

/** What `.editorconfig` says about typing in a file. */
export interface Indentation {
  insertSpaces?: boolean | undefined;
  indentSize?: number | undefined;
  tabSize?: number | undefined;
  maxLineLength?: number | undefined;
}

export type Unreadable = 'binary' | 'too-large' | 'missing' | 'other';

export interface ActiveFile {
  path: string;
  selection?: { startLine: number; endLine: number; text: string } | undefined;
}

/** Typing that the server has not confirmed: `sent` may have reached it, and `unsent` follows that. */
export interface UnconfirmedEdits {
  base: string;
  sent: TextEdit[];
  unsent: TextEdit[];
}

/** What a window sends on its editor stream. It picks the `id` of each file that it opens. Text has LF endings only. */
export type EditorRequest =
  | { type: 'open'; id: number; path: string; recover?: UnconfirmedEdits | undefined }
  | { type: 'change'; id: number; revision: number; edits: TextEdit[] }
  | { type: 'focus'; id: number; selection?: [from: number, to: number] | undefined }
  | { type: 'close'; id: number };

export type EditorEvent =
  /** After `recover`, the content is the edits that turn the window's text into the merged one. */
  | {
      type: 'opened';
      id: number;
      revision: number;
      content: string | TextEdit[];
      state: DocumentState;
      indentation: Indentation;
    }
  | { type: 'failed'; id: number; reason: Unreadable; message: string }
  /** The window's change is stored. */
  | { type: 'accepted'; id: number; revision: number }
  /** The window's change was made to an older revision. It has been sent what it missed. */
  | { type: 'stale'; id: number }
  | { type: 'changed'; id: number; revision: number; edits: TextEdit[] }
  | { type: 'state'; id: number; state: DocumentState }
  /** The file has another path now. Changes under this id still reach it. */
  | { type: 'moved'; id: number };

const MEDIA_TYPES: Record<string, string | undefined> = {
  apng: 'image/apng',
  avif: 'image/avif',
  bmp: 'image/bmp',
  gif: 'image/gif',
  ico: 'image/x-icon',
  jpeg: 'image/jpeg',
  jpg: 'image/jpeg',
  png: 'image/png',
  svg: 'image/svg+xml',
  webp: 'image/webp',
  pdf: 'application/pdf',
};

/** The type of a file that is previewed from its bytes. */
export function mediaTypeOf(path: string): string | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
  return Object.hasOwn(MEDIA_TYPES, extension) ? MEDIA_TYPES[extension] : undefined;
}
