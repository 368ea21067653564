import { ToolError } from '../protocol/result.ts';

const LOOPBACK_NAMES = new Set(['localhost', '127.0.0.1', '[::1]']);
const HOST = /^(\[[\da-f:]+\]|[\w.-]+)(?::\d{1,5})?$/i;

/** Refuses a Host that is not ours, which is how DNS rebinding arrives. Any port will do: a tunnel changes it. */
export function checkHost(host: string | undefined, allowedHosts: readonly string[]): void {
  const name = HOST.exec(host ?? '')?.[1]?.toLowerCase();
  if (name && (LOOPBACK_NAMES.has(name) || allowedHosts.some((allowed) => allowed.toLowerCase() === name))) return;
  throw new ToolError(
    'PERMISSION_DENIED',
    'This Host is not one that Berth answers to. Use localhost, or list the name in the server.allowedHosts setting.',
  );
}

/** Refuses a request made by another site's page, a dev server on another port of localhost included. */
export function checkOrigin(origin: string | undefined, host: string | undefined): void {
  if (origin === undefined) return;
  const scheme = /^https?:/.exec(origin)?.[0];
  if (scheme && URL.parse(`${scheme}//${host}`)?.origin === origin) return;
  throw new ToolError('PERMISSION_DENIED', 'The Origin does not match the Host. Other sites may not call Berth.');
}
