import { ToolError } from '../../../protocol/result.ts';

const SCHEMES = new Set(['http:', 'https:', 'file:', 'data:', 'blob:', 'about:', 'chrome:', 'view-source:']);
const HOST_AND_PORT = /^[^\s/:?#]+:\d+(?:[/?#]|$)/;
const LOCAL_HOST = /^(?:localhost|[\d.]+|\[[\da-f:]+\]|[^.]+|.+\.(?:localhost|test|local|internal))$/;

/** Whether a host is one that developers serve from, as opposed to a name on the public web. */
export function isLocalHost(hostname: string): boolean {
  return LOCAL_HOST.test(hostname);
}

/** What a person types in an address bar, as a URL, or undefined when it is no address. */
export function parseAddress(typed: string): string | undefined {
  const text = typed.trim();
  if (/^:?\d{2,5}(?:\/|$)/.test(text)) return parseAddress(`localhost:${text.replace(/^:/, '')}`);
  if (/^[a-z][a-z\d+.-]*:/i.test(text) && !HOST_AND_PORT.test(text)) {
    const url = URL.parse(text);
    return url && SCHEMES.has(url.protocol) ? url.href : undefined;
  }
  const url = /^[^\s/]+(?:\/|$)/.test(text) ? URL.parse(`http://${text}`) : null;
  if (!url || url.username) return undefined;
  if (!/[.:]/.test(url.host) && url.host !== 'localhost' && !HOST_AND_PORT.test(text)) return undefined;
  if (!url.port && !isLocalHost(url.hostname) && !HOST_AND_PORT.test(text)) url.protocol = 'https:';
  return url.href;
}

/** Like `parseAddress`, for a caller that must give an address. */
export function toUrl(typed: string): string {
  const url = parseAddress(typed);
  if (url) return url;
  const shown = JSON.stringify(typed.slice(0, 100));
  throw new ToolError('VALIDATION_ERROR', `${shown} is not a web address. Give one such as http://localhost:5173/.`);
}

/** An address's origin, or the text `null` for one that has none. */
export function originOf(url: string): string {
  return URL.parse(url)?.origin ?? 'null';
}
