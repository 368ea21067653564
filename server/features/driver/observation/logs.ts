import type { ConsoleEntry, RequestEntry } from '../../../protocol/browser/browser.ts';
import type { Visit } from '../tab/visit.ts';
import { READ } from '../trust/access.ts';
import { maskHeaders } from '../trust/secrets.ts';
import { MAX_BYTES, oneLine, passage } from './text.ts';

const MAX_SHOWN_REQUEST_BODY = 2000;
const MAX_HEADER = 200;
const MAX_HEADERS = 25;

export function consoleOf(visit: Visit, after: number): ConsoleEntry[] {
  const entries = visit.around.browser.console.entries(visit.page.tabId, after);
  return entries.filter(({ origin }) => visit.access.mayRead(origin));
}

export function requestsOf(visit: Visit, after: number): RequestEntry[] {
  const entries = visit.around.browser.network.log.entries(visit.page.tabId, after);
  return entries.filter(({ origin, url }) => visit.access.mayRead(origin) && !visit.access.isBarred(url));
}

export function hasFailed({ status, error }: RequestEntry): boolean {
  return (status ?? 0) >= 400 || (error !== null && !error.includes('ERR_ABORTED'));
}

export function consoleLine(visit: Visit, { level, text, origin, stack }: ConsoleEntry, length: number): string {
  const scrub = visit.scrubber([origin], 'scrubData');
  // The driver's shim has no address, and is no part of the page's stack.
  const top = stack.find(({ url }) => url !== '');
  const place = top && level === 'error' ? ` (${oneLine(scrub(top.url), 120)}:${top.line})` : '';
  return `${level}: ${oneLine(scrub(text), length)}${place}`;
}

export function requestLine(visit: Visit, { id, method, url, origin, status, error }: RequestEntry): string {
  const address = oneLine(visit.scrubber([origin, url], 'scrubData')(url), 200);
  return `#${id} ${method} ${address} ${status ?? error ?? 'pending'}${status && status < 400 && error ? ` ${error}` : ''}`;
}

/** The latest lines that fit, under a note of how many came before. */
export function latest(lines: string[]): string {
  let start = lines.length;
  for (let left = MAX_BYTES - 100; start > 0; start--) {
    left -= Buffer.byteLength(lines[start - 1] ?? '') + 1;
    if (left < 0) break;
  }
  const note = start > 0 ? [`… ${start} earlier entries left out; narrow them with find`] : [];
  return [...note, ...lines.slice(start)].join('\n') || 'No entries.';
}

export async function requestDetails(visit: Visit, id: number, from: number): Promise<string> {
  const details = await visit.around.browser.network.details(visit.page.tabId, id);
  const { entry, requestBody, responseBody } = details;
  for (const url of [entry.origin, entry.url]) await visit.access.authorize(url, READ);
  const scrub = visit.scrubber([entry.origin, entry.url], 'scrubData');
  const headerLines = (headers: Record<string, string>): string[] =>
    Object.entries(maskHeaders(headers))
      .filter(([name]) => !/^(sec-|:)/i.test(name))
      .slice(0, MAX_HEADERS)
      .map(([name, value]) => ` ${name}: ${oneLine(scrub(value), MAX_HEADER)}`);
  const binary =
    responseBody?.isBase64 && `${Buffer.byteLength(responseBody.data, 'base64')} bytes of ${entry.mimeType}`;
  const text = [
    `${requestLine(visit, entry)} ${entry.type} ${entry.durationMs ?? '…'} ms`,
    'request:',
    ...headerLines(details.requestHeaders),
    ...(requestBody
      ? ['', passage(scrub(requestBody), 0, MAX_SHOWN_REQUEST_BODY).replace(/ \(from: \d+\)$/, ''), '']
      : []),
    'response:',
    ...headerLines(details.responseHeaders),
    '',
    binary || (responseBody ? scrub(responseBody.data) : 'Chromium holds no body for it.'),
  ];
  return passage(text.join('\n'), from, MAX_BYTES);
}
