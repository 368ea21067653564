import { type Encoding, type LineEnding, MAX_TEXT_BYTES } from '../../../protocol/files/editor.ts';
import { ToolError } from '../../../protocol/result.ts';
import { styleOf } from '../format/editorconfig.ts';
import { type Decoded, decode, encode } from '../text/encoding.ts';
import { keepEndings, toLf, withEnding } from '../text/line-endings.ts';
import { tooLarge } from './errors.ts';
import { type DiskFile, type FileRef, textOf, versionOf } from './reader.ts';

export interface FileWrite {
  path: string;
  /**
   * The new text, or a function from the text on disk to it. Text without a CR takes the file's own line endings.
   * A buffer is written as it is, and null deletes the file.
   */
  text: string | ((current: string) => string) | Buffer | null;
  /** The version that the file must still have, or null if it must not exist. */
  baseVersion?: string | null | undefined;
  /** The unsaved text that `text` was made from, if it was. The draft then gives way instead of being merged. */
  basedOn?: string | undefined;
  encoding?: Encoding | undefined;
  eol?: LineEnding | undefined;
  /** The text's line endings are meant as they are, even if it has no CR. */
  hasOwnEndings?: boolean | undefined;
  /** For a new file. */
  isExecutable?: boolean | undefined;
  /** A file whose encoding, line endings and mode a new one takes, as when it is moved. */
  like?: DiskFile | undefined;
}

/** One file before and after a write. Undefined stands for no file. */
export interface Change {
  ref: FileRef;
  write: FileWrite;
  before: DiskFile | undefined;
  after: { bytes: Buffer; version: string; decoded?: Decoded | undefined } | undefined;
}

/** One side of a change as LF text. Null stands for no file, and undefined for a binary one. */
export function lfTextOf(side: Change['after']): string | null | undefined {
  return side ? side.decoded && toLf(side.decoded.text) : null;
}

export function changedOnDisk(path: string): ToolError {
  return new ToolError('CONFLICT', `${path} changed on disk since it was read. Read it again, then retry.`);
}

function checkBase({ baseVersion }: FileWrite, path: string, before: DiskFile | undefined): void {
  if (baseVersion === undefined || baseVersion === (before?.version ?? null)) return;
  if (baseVersion === null) throw new ToolError('CONFLICT', `${path} already exists. Read it, then change it.`);
  throw before
    ? changedOnDisk(path)
    : new ToolError('CONFLICT', `${path} was deleted since it was read. Leave out baseVersion to create it.`);
}

async function encodeText(
  ref: FileRef,
  write: FileWrite,
  given: string,
  model: DiskFile | undefined,
): Promise<{ bytes: Buffer; decoded: Decoded }> {
  if (given.length > MAX_TEXT_BYTES) throw tooLarge(ref.path, given.length);
  const previous = model?.decoded && { ...model.decoded, bytes: model.bytes };
  const hasEndings = previous !== undefined && /[\r\n]/.test(previous.text);
  const style = hasEndings ? undefined : await styleOf(ref.absolute);
  // An empty file counts as UTF-8 only for want of any bytes.
  const own = previous?.bytes.length === 0 && previous.encoding === 'utf-8' ? undefined : previous?.encoding;
  const plain = write.encoding ?? own ?? style?.encoding ?? 'utf-8';
  const isMarked = given.startsWith('\ufeff') && !previous?.text.startsWith('\ufeff');
  const encoding = isMarked && plain === 'utf-8' ? 'utf-8-bom' : plain;
  let text = isMarked ? given.slice(1) : given;
  if (write.eol) text = withEnding(text, write.eol);
  else if (!write.hasOwnEndings && !text.includes('\r'))
    text = hasEndings ? keepEndings(text, previous.text) : withEnding(text, style?.eol ?? 'lf');
  const bytes = await encode(text, encoding, previous).catch((error: unknown) => {
    throw error instanceof ToolError ? new ToolError(error.code, `${ref.path} was not saved. ${error.message}`) : error;
  });
  return { bytes, decoded: { text, encoding } };
}

/** Works out the bytes that a write would leave, and refuses one that cannot be made. It changes nothing. */
export async function plan(ref: FileRef, write: FileWrite, before: DiskFile | undefined): Promise<Change> {
  checkBase(write, ref.path, before);
  if (before?.isReadOnly)
    throw new ToolError('PERMISSION_DENIED', `${ref.path} is read-only. Make it writable (chmod u+w), then retry.`);
  const given = typeof write.text === 'function' ? write.text(textOf(ref.path, before).text) : write.text;
  if (given === null) return { ref, write, before, after: undefined };
  const content =
    typeof given === 'string'
      ? await encodeText(ref, write, given, before ?? write.like)
      : { bytes: given, decoded: await decode(given) };
  if (content.bytes.length > MAX_TEXT_BYTES) throw tooLarge(ref.path, content.bytes.length);
  return { ref, write, before, after: { ...content, version: versionOf(content.bytes) } };
}
