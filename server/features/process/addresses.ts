import { stripVTControlCharacters } from 'node:util';
import type { Port } from '../../protocol/processes/process.ts';

/** The host names under which a socket bound to each address answers on this machine. */
const HOSTS: Record<string, string[]> = {
  '0.0.0.0': ['localhost', '127.0.0.1', '0.0.0.0'],
  '::': ['localhost', '127.0.0.1', '0.0.0.0', '[::1]', '[::]'],
  '127.0.0.1': ['localhost', '127.0.0.1'],
  '::1': ['localhost', '[::1]'],
};
const LOCAL_URL = /\b(https?):\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{1,5})(\/[\w\-./~%]{0,200})?/g;
const MAX_HINTS = 50;

export function hostsOf(addresses: readonly string[]): string[] {
  return addresses.flatMap((address) => HOSTS[address] ?? [address.includes(':') ? `[${address}]` : address]);
}

export function answersAt({ addresses, port }: Pick<Port, 'addresses' | 'port'>, origin: string): boolean {
  if (!URL.canParse(origin)) return false;
  const url = new URL(origin);
  const defaultPort = { 'http:': 80, 'https:': 443 }[url.protocol];
  const host = url.hostname.endsWith('.localhost') ? 'localhost' : url.hostname;
  return defaultPort !== undefined && Number(url.port || defaultPort) === port && hostsOf(addresses).includes(host);
}

/** The local addresses that a process has printed. They give a port its scheme and path, and never make one. */
export class UrlHints {
  private readonly byPort = new Map<number, { scheme: string; host: string; path: string }>();
  private unfinishedLine = '';

  /** Returns whether the text named a new port. */
  read(text: string): boolean {
    const whole = this.unfinishedLine + text;
    const end = whole.lastIndexOf('\n') + 1;
    this.unfinishedLine = whole.slice(Math.max(end, whole.length - 500));
    if (this.byPort.size >= MAX_HINTS || !whole.includes('://')) return false;
    const known = this.byPort.size;
    const lines = stripVTControlCharacters(whole.slice(0, end));
    for (const [, scheme = '', host = '', port, path = ''] of lines.matchAll(LOCAL_URL)) {
      if (!this.byPort.has(Number(port)))
        this.byPort.set(Number(port), { scheme, host, path: path.replace(/\.+$/, '') });
    }
    return this.byPort.size > known;
  }

  has(port: number): boolean {
    return this.byPort.has(port);
  }

  urlOf(port: number, addresses: readonly string[]): string {
    const { scheme = 'http', host = '', path = '' } = this.byPort.get(port) ?? {};
    const hosts = hostsOf(addresses);
    const isUsable = hosts.includes(host) && host !== '0.0.0.0' && host !== '[::]';
    return `${scheme}://${isUsable ? host : hosts[0]}:${port}${path || '/'}`;
  }

  /** Lower for the likelier page: ports in the order printed, then the rest by number. */
  rankOf(port: number): number {
    const position = [...this.byPort.keys()].indexOf(port);
    return position < 0 ? MAX_HINTS + port : position;
  }
}
