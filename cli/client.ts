import {
  createTRPCClient,
  createWSClient,
  httpLink,
  isTRPCClientError,
  splitLink,
  type TRPCClient,
  wsLink,
} from '@trpc/client';
import type { TRPCBuiltRouter, TRPCDefaultErrorShape } from '@trpc/server';
import WebSocket from 'ws';
import type { AppRouter, Channels, Collections, ToolShapes } from '../server/api.ts';
import { DELEGATE_TOKEN_VARIABLE } from '../server/protocol/instance.ts';
import { type ErrorCode, ToolError } from '../server/protocol/result.ts';
import { applyUpdate, type ChannelUpdate, type CollectionUpdate } from '../server/protocol/topics.ts';
import type { Procedures } from '../server/transports/trpc/procedures.ts';
import { dataFolder, readInstance } from './home.ts';

export type { Channels, Collections, ErrorCode, ToolShapes };

/** The tRPC router of the tools, for those who build their own client. */
export type BerthRouter = TRPCBuiltRouter<
  {
    ctx: object;
    meta: object;
    transformer: false;
    errorShape: Omit<TRPCDefaultErrorShape, 'data'> & { data: { code: ErrorCode } };
  },
  Procedures<ToolShapes>
>;

export interface FollowOptions {
  /** Follows one part only, such as one project's. */
  scope?: string;
  onError?(error: Error): void;
}

export interface Subscriptions {
  /** Calls `listener` with a collection's items now and after each change. Returns a function that stops it. */
  watch<Name extends keyof Collections>(
    name: Name,
    listener: (items: Collections[Name][]) => void,
    options?: FollowOptions,
  ): () => void;
  /** Calls `listener` with each event of a channel. Returns a function that stops it. */
  listen<Name extends keyof Channels>(
    name: Name,
    listener: (event: Channels[Name]) => void,
    options?: FollowOptions,
  ): () => void;
  /** Ends every subscription. Calls alone keep nothing open. */
  close(): Promise<void>;
}

export type BerthClient = TRPCClient<BerthRouter> & Subscriptions;

export type ConnectOptions = { url: string; token: string } | { home?: string };

/** The code of a failed call, or undefined for any other error. */
export function errorCodeOf(error: unknown): ErrorCode | undefined {
  if (error instanceof ToolError) return error.code;
  return isTRPCClientError<BerthRouter>(error) ? error.data?.code : undefined;
}

function localServer(home: string = dataFolder()): { url: string; token: string } {
  if (process.env[DELEGATE_TOKEN_VARIABLE]) {
    throw new ToolError(
      'PERMISSION_DENIED',
      "An agent started this process, so it may not take the user's token. Use `berth call`.",
    );
  }
  const instance = readInstance(home);
  if (!instance) throw new ToolError('NOT_FOUND', `Berth is not running on ${home}. Start it with \`berth\`.`);
  return instance;
}

/** Connects to the server at `url`, or finds the one that runs on this machine. */
export async function connect(options: ConnectOptions = {}): Promise<BerthClient> {
  const { url, token } = 'url' in options ? options : localServer(options.home);
  const endpoint = new URL('/api/trpc', url).href;
  const socket = createWSClient({
    url: endpoint.replace(/^http/, 'ws'),
    WebSocket: WebSocket as never,
    connectionParams: { token },
    keepAlive: { enabled: true, pongTimeoutMs: 10_000 },
    lazy: { enabled: true, closeMs: 100 },
  });
  const calls = httpLink({ url: endpoint, methodOverride: 'POST', headers: { authorization: `Bearer ${token}` } });
  const trpc = createTRPCClient<AppRouter>({
    links: [
      splitLink({ condition: ({ type }) => type === 'subscription', true: wsLink({ client: socket }), false: calls }),
    ],
  });
  await trpc.app_health.query();

  const follow = <Update>(
    topic: string,
    { scope, onError }: FollowOptions,
    onUpdate: (update: Update) => void,
  ): (() => void) => {
    const subscription = trpc.topic_follow.subscribe(
      { topic, scope },
      { onData: ({ data }) => onUpdate(data as Update), onError },
    );
    return () => subscription.unsubscribe();
  };
  const subscriptions: Subscriptions = {
    watch(name, listener, following = {}) {
      let items = new Map<string, never>();
      return follow<CollectionUpdate<never>>(name, following, (update) => {
        items = applyUpdate(items, update);
        listener([...items.values()]);
      });
    },
    listen: (name, listener, following = {}) =>
      follow<ChannelUpdate<never>>(name, following, (update) => {
        if (update.type === 'events') for (const event of update.events) listener(event);
      }),
    close: () => socket.close(),
  };
  return new Proxy(subscriptions, {
    get: (own, key) => Reflect.get(Object.hasOwn(own, key) ? own : trpc, key),
  }) as BerthClient;
}
