import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join, posix, relative, sep } from 'node:path';
import sirv from 'sirv';
import { isSecretPath } from '../../core/index.ts';

const LOCAL_HOST = /^(127\.0\.0\.1|([\w.-]+\.)?localhost)(:\d+)?$/;
const USUAL_PORT = 8080;
/** The files that sirv tries for a path. */
const SUFFIXES = ['', '.html', '.htm', '/index.html', '/index.htm'];

/** Whether a request's path, through its links, ends outside the folder, or at a hidden or secret file. */
function isWithheld(root: string, path: string): boolean {
  return SUFFIXES.some((suffix) => {
    try {
      const segments = relative(root, realpathSync(join(root, path + suffix))).split(sep);
      return (
        segments.some((name) => name.startsWith('.') && name !== '.well-known') || isSecretPath(segments.join('/'))
      );
    } catch {
      return false;
    }
  });
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(message);
}

/** Serves a folder on loopback with no caching, for `berth static`. */
export async function serveFolder(folder: string, port: number | undefined): Promise<void> {
  const root = realpathSync(folder);
  const serve = sirv(root, {
    dev: true,
    etag: true,
    onNoMatch: (_, response) => refuse(response, 404, 'No such file.'),
  });
  const server = createServer((request: IncomingMessage, response: ServerResponse) => {
    response.once('finish', () =>
      console.log(`\x1b[${response.statusCode < 400 ? 2 : 33}m${response.statusCode}\x1b[0m ${request.url}`),
    );
    // A web page can point a name of its own at this machine.
    if (!LOCAL_HOST.test(request.headers.host ?? '')) return refuse(response, 403, 'Use localhost.');
    const [encoded = ''] = (request.url ?? '').split('?');
    try {
      const path = decodeURI(encoded);
      if (encoded.includes('#') || isWithheld(root, path)) return refuse(response, 404, 'No such file.');
      const file = SUFFIXES.map((suffix) => join(root, path + suffix)).find(isFile);
      // A folder's page finds its relative links only from behind the slash.
      if (file && dirname(file) === join(root, path) && !path.endsWith('/')) {
        const location = `./${posix.basename(encoded)}/${request.url?.slice(encoded.length)}`;
        return void response.writeHead(302, { location }).end();
      }
      // sirv's own charset would win over the one that the page declares.
      if (file && /\.html?$/.test(file) && !isUtf8(readFileSync(file))) response.setHeader('content-type', 'text/html');
      serve(request, response);
    } catch {
      refuse(response, 400, 'That is not a valid path.');
    }
  });
  const listen = (on: number): Promise<unknown> => once(server.listen(on, '127.0.0.1'), 'listening');
  await (port === undefined ? listen(USUAL_PORT).catch(() => listen(0)) : listen(port));
  const pages = readdirSync(root).filter((name) => name.endsWith('.html'));
  const page = pages.includes('index.html') ? '' : encodeURI(pages[0] ?? '');
  console.log(`Serving ${root} at http://localhost:${(server.address() as AddressInfo).port}/${page}`);
}
