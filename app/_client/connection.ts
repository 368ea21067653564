import type { AppRouter } from '@api';
import { CLOSE_UNAUTHENTICATED } from '@protocol/instance.ts';
import { messageOf } from '@protocol/result.ts';
import { createTRPCClient, createWSClient, type TRPCClient, wsLink } from '@trpc/client';
import { create } from 'zustand';
import { redeemCode, storedToken } from './session.ts';

export interface ConnectionState {
  status: 'connecting' | 'connected' | 'reconnecting' | 'signed-out';
  /** Why signing in failed, when a link was tried. */
  reason?: string | undefined;
  /** Which run of the server this page is connected to. */
  epoch?: string;
}

export const useConnection = create<ConnectionState>(() => ({ status: 'connecting' }));

const PING_MS = 2000;
const PONG_LIMIT_MS = 5000;
const MAX_RETRY_MS = 2000;

export function socketUrl(path: string): string {
  return `${location.origin.replace(/^http/, 'ws')}${path}`;
}

async function open(): Promise<TRPCClient<AppRouter>> {
  const reason = await redeemCode().catch(messageOf);
  const signOut = (): void => useConnection.setState({ status: 'signed-out', reason });
  // A fresh link pasted into an open page changes only its fragment, and another window may sign in first.
  addEventListener('hashchange', () => location.hash.includes('code=') && location.reload());
  addEventListener('storage', () => useConnection.getState().status === 'signed-out' && location.reload());
  const token = storedToken();
  if (!token) {
    signOut();
    return new Promise(() => {});
  }

  /** Over a dead link a browser takes up to a minute to finish closing. This reports the close at once. */
  class PromptSocket extends WebSocket {
    override close(code?: number): void {
      super.close(code);
      this.dispatchEvent(new CloseEvent('close', { code: 1006 }));
    }
  }
  const client = createWSClient({
    url: socketUrl('/api/trpc'),
    WebSocket: PromptSocket,
    connectionParams: { token },
    keepAlive: { enabled: true, intervalMs: PING_MS, pongTimeoutMs: PONG_LIMIT_MS },
    retryDelayMs: (attempt) => Math.min(MAX_RETRY_MS, attempt * 250),
    onClose: (event) => {
      if (event?.code === CLOSE_UNAUTHENTICATED) {
        signOut();
        void client.close();
      } else if (useConnection.getState().status === 'connected') {
        useConnection.setState({ status: 'reconnecting' });
      }
    },
  });
  const trpc = createTRPCClient<AppRouter>({ links: [wsLink({ client })] });
  trpc.session_follow.subscribe(undefined, {
    onData: ({ epoch }) => useConnection.setState({ status: 'connected', epoch }),
  });
  return trpc;
}

let opening: Promise<TRPCClient<AppRouter>> | undefined;

/** Signs in and connects, once. It stays pending for a visitor with no token. */
export function connect(): Promise<TRPCClient<AppRouter>> {
  opening ??= open();
  return opening;
}

/** Resolves, with the server's run, as soon as the page is connected. */
export function whenConnected(): Promise<string> {
  return new Promise((resolve) => {
    const check = ({ status, epoch }: ConnectionState): void => {
      if (status !== 'connected' || !epoch) return;
      stop();
      resolve(epoch);
    };
    const stop = useConnection.subscribe(check);
    check(useConnection.getState());
  });
}
