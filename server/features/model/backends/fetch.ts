import { Agent, EnvHttpProxyAgent, type RequestInit, fetch as send } from 'undici';
import type { Access } from './backend.ts';

/** A model on a CPU can read a long prompt for many minutes before its first byte. Node's own fetch waits five. */
const SILENCE_MS = 30 * 60 * 1000;
const patience = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
const direct = new Agent(patience);
const proxied = new EnvHttpProxyAgent(patience);

/** A fetch that follows no redirect, since headers such as `x-api-key` would go along to the other host. */
export function fetchFor({ provider, signal }: Access): typeof fetch {
  const dispatcher = provider.isLocal ? direct : proxied;
  return (url, init) =>
    send(String(url), {
      ...(init as RequestInit),
      redirect: 'error',
      dispatcher,
      signal,
    }) as unknown as Promise<Response>;
}
