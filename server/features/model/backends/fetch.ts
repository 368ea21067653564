import { Agent, EnvHttpProxyAgent, type RequestInit, fetch as send } from 'undici';
import type { Access } from './backend.ts';

const direct = new Agent();
const proxied = new EnvHttpProxyAgent();

/**
 * A fetch that follows no redirect, since headers such as `x-api-key` would go along to the other host. Given no
 * signal, it heeds that of each request.
 */
export function fetchFor({
  provider,
  signal,
  silenceMs,
}: Pick<Access, 'provider' | 'silenceMs'> & Partial<Access>): typeof fetch {
  const dispatcher = (provider.isLocal ? direct : proxied).compose(
    (dispatch) => (options, handler) =>
      dispatch({ ...options, headersTimeout: silenceMs, bodyTimeout: silenceMs }, handler),
  );
  return (url, init) =>
    send(String(url), {
      ...(init as RequestInit),
      redirect: 'error',
      dispatcher,
      // With no window to prompt in, the request and its body are not copied.
      window: null,
      ...(signal && { signal }),
    }) as unknown as Promise<Response>;
}
