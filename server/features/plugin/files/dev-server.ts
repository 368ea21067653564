import { Readable } from 'node:stream';
import getRawBody from 'raw-body';
import { ToolError } from '../../../protocol/result.ts';
import { MAX_FILE_BYTES, MB, tooMuch } from './limits.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];
const PATIENCE_MS = 20_000;
const MAX_REDIRECTS = 3;

export interface PluginFile {
  type: string;
  bytes: Buffer;
}

/** The folder that an address names, with its final slash. A remote site could swap the code after approval. */
export function devServerBase(address: string, berthUrl: string): URL {
  const url = URL.parse(address);
  if (!url) throw new ToolError('VALIDATION_ERROR', `${address} is not a valid address.`);
  if (!LOOPBACK.includes(url.hostname) || url.port === new URL(berthUrl).port) {
    throw new ToolError(
      'PERMISSION_DENIED',
      `${url.origin} is not a dev server on Berth's machine. Use a localhost address, or download the plugin's archive.`,
    );
  }
  return new URL(url.origin + url.pathname.replace(/\/(plugin\.json|[^/]*\.html)?$|$/, '/'));
}

/** A file from under `base`, and from nowhere else. `accept` matters: Vite answers a stylesheet's address by it. */
export async function fetchFile(base: URL, path: string, accept = '*/*'): Promise<PluginFile> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  let url = new URL(`./${path}`, base);
  for (let hops = 0; hops <= MAX_REDIRECTS && url.href.startsWith(base.href); hops++) {
    const { ok, status, headers, body } = await fetch(url, { headers: { accept }, redirect: 'manual', signal }).catch(
      () => {
        throw new ToolError('NOT_FOUND', `Nothing answers at ${base}. Start the plugin's dev server.`);
      },
    );
    const type = headers.get('content-type') ?? 'application/octet-stream';
    if (ok) {
      const stream = Readable.from(body ?? []);
      const bytes = await getRawBody(stream, { limit: MAX_FILE_BYTES }).catch((error: getRawBody.RawBodyError) => {
        stream.destroy();
        throw error.status === 413 ? tooMuch(path, `is over the limit of ${MAX_FILE_BYTES / MB} MB for a file`) : error;
      });
      return { type, bytes };
    }
    await body?.cancel();
    const location = headers.get('location');
    if (!location) throw new ToolError('NOT_FOUND', `The dev server answered ${status} for ${url}.`);
    url = new URL(location, url);
  }
  throw new ToolError('PERMISSION_DENIED', `${path} leads out of ${base}, or redirects too often.`);
}
