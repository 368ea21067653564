import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { defer } from '../../../testing/index.ts';

export type Route = string | ((response: ServerResponse, request: IncomingMessage) => unknown);

export interface TestSite {
  origin: string;
  /** Serves a page or a handler at a new path, and gives its address. */
  at(route: Route): string;
  /** The paths that have been asked for. */
  asked: string[];
}

/** `localhost` and `127.0.0.1` are different sites to Chromium, so a frame of the other runs in its own process. */
export async function startSite(host: '127.0.0.1' | 'localhost' = '127.0.0.1'): Promise<TestSite> {
  const routes: Route[] = [];
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url ?? '');
    const route = routes[Number.parseInt(request.url?.slice(2) ?? '', 10)];
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (typeof route === 'function') route(response, request);
    else if (route === undefined) response.writeHead(404).end();
    else response.end(`<!doctype html><title>Test</title><body>${route}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close().closeAllConnections());
  const origin = `http://${host}:${(server.address() as AddressInfo).port}`;
  return { origin, asked, at: (route) => `${origin}/p${routes.push(route) - 1}` };
}

export function redirectTo(location: string): Route {
  return (response) => response.writeHead(302, { location }).end();
}

/** The ref on the first line that holds these words. */
export function refIn(observation: string, words: string): string {
  const line = observation.split('\n').find((each) => each.includes(words) && /\[e\d+\]/.test(each));
  const ref = line?.match(/\[(e\d+)\]/)?.[1];
  if (!ref) throw new Error(`No ${words} in:\n${observation}`);
  return ref;
}

/** An observation's lines below its heading, with every ref as `[e]`. */
export function linesOf(observation: string): string[] {
  return observation
    .replace(/\[e\d+\]/g, '[e]')
    .split('\n')
    .filter((line) => !line.startsWith('page '));
}
