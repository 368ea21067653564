import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import sirv from 'sirv';

/** What answers GET and HEAD for the page and its assets. */
export interface PageServer {
  /** The sources that the page's scripts may come from, besides its own origin. */
  scriptSources: string;
  handle(request: IncomingMessage, response: ServerResponse): void;
  handleUpgrade?(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

/** Monaco and xterm write style elements, hence the inline styles. Nothing may load from another origin. */
export function contentSecurityPolicy({ scriptSources }: PageServer): string {
  return [
    "default-src 'self'",
    `script-src 'self' ${scriptSources}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Serves a folder's files, from their precompressed copies where the client takes those. */
export function serveFolder(folder: string, { changing = false } = {}): PageServer['handle'] {
  const serve = sirv(folder, {
    dev: changing,
    etag: true,
    brotli: true,
    setHeaders: (response, path) => {
      const isHashed = path.startsWith('/_next/static/') || path.startsWith('/assets/hashed/');
      response.setHeader('cache-control', isHashed ? 'public, max-age=31536000, immutable' : 'no-cache');
    },
  });
  return (request, response) => {
    // No asset is fetched in parts, and sirv throws on a backward range.
    delete request.headers.range;
    serve(request, response);
  };
}

/** Next's build of the workbench. It has no server-side data, so Next itself need not be loaded. */
export function builtPage(install: string): PageServer {
  const web = join(install, 'dist', 'web');
  const inline = readFileSync(join(web, 'index.html'), 'utf8').matchAll(/<script(?![^>]* src=)[^>]*>(.*?)<\/script>/gs);
  const hashes = [...inline].map(([, code = '']) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`);
  return { scriptSources: hashes.join(' '), handle: serveFolder(web) };
}
