import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, realpathSync, type Stats } from 'node:fs';
import { isSecretPath } from '../../../core/index.ts';
import { isConverted, MAX_DOCUMENT_BYTES } from '../../../protocol/agents/knowledge-paths.ts';
import { messageOf } from '../../../protocol/result.ts';
import { decode } from '../../editor/index.ts';
import { extract } from '../documents/extract.ts';
import { type Chunk, chunksOf, layoutOf } from '../text/chunks.ts';

const MAX_FILE_BYTES = 2 * 1024 * 1024;
/** A file this fresh could change again within one tick of its file system's clock, so its times prove nothing. */
const SETTLING_MS = 2000;
const NOT_WORTH_READING =
  /(\.min\.(js|css)|\.(map|lock|lockb|svg|png|jpe?g|gif|webp|avif|ico|mp[34]|webm|mov|woff2?|[ot]tf|zip|gz|wasm|tsbuildinfo)|(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum))$/i;

export interface Version {
  /** What shows cheaply that the source is as it was. Empty when nothing does. */
  stamp: string;
  hash: string;
}

export interface Reading extends Version {
  /** Left out when the content is as before. */
  content?: { title: string; chunks: Chunk[]; problem?: string };
}

export function isIndexable(path: string): boolean {
  return !isSecretPath(path) && !NOT_WORTH_READING.test(path);
}

function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return Date.now() - ctimeMs < SETTLING_MS ? '' : `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** Reads a file as far as it differs from `known`. Undefined when it is gone, or is now reached through a link. */
export async function readSource(
  { key, file, isDocument }: { key: string; file: string; isDocument: boolean },
  known: Version | undefined,
  extractor: string,
): Promise<Reading | undefined> {
  let stamp = '';
  let hash = '';
  try {
    const stats = lstatSync(file);
    stamp = stampOf(stats);
    if (stamp && stamp === known?.stamp) return known;
    if (!stats.isFile() || realpathSync.native(file) !== file) return undefined;
    const limit = isDocument || isConverted(key) ? MAX_DOCUMENT_BYTES : MAX_FILE_BYTES;
    if (stats.size > limit) throw new Error(`${key} is over ${limit / 2 ** 20} MB.`);
    const bytes = readFileSync(file);
    hash = createHash('sha1').update(bytes).digest('base64');
    if (hash === known?.hash) return { stamp, hash };
    let text: string | undefined;
    if (isDocument) text = bytes.toString();
    else text = isConverted(key) ? await extract(extractor, key, bytes) : (await decode(bytes))?.text;
    const chunks = chunksOf(text ?? '', layoutOf(key, isDocument ? 'prose' : 'code'));
    return { stamp, hash, content: { title: key.replace(/^@\w+\/|\.\w+$/g, ''), chunks } };
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    return { stamp, hash, content: { title: '', chunks: [], problem: messageOf(error) } };
  }
}
