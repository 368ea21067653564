import { followPromise, isCausedByInput } from './timers.ts';
import {
  begin,
  beginBriefly,
  drop,
  HORIZON_MS,
  isCaused,
  isDelayed,
  isRepeating,
  type Job,
  resume,
  rounds,
  startTimer,
} from './work.ts';
import { listen, wrap } from './wrap.ts';

/** An address that is asked again after a pause more often than this within one action is being polled. */
const MAX_SAME_REQUESTS = 2;
/** With no pause between them they are the steps of one job, as pages of a list or GraphQL queries are. */
const MAX_CHAINED_REQUESTS = 6;
/** How the usual libraries name a request that the server holds until it has news. */
const LONG_POLL = /long[-_]?poll|[/=]poll(ing)?\b|\/(sockjs|message-bus|Listen\/channel)\b/i;
/** A stream that is silent for this long may stay so. */
const MAX_SILENCE_MS = 1000;
const BODY_READERS = ['json', 'text', 'blob', 'arrayBuffer', 'formData', 'bytes'] as const;

const roundOf = new WeakMap<Job, number>();

function requestJob(method: unknown, url: unknown): Job | undefined {
  if (!isCaused()) return undefined;
  const label = `${method ?? 'GET'} ${String(url).split('?')[0]?.slice(0, 200)}`;
  const round = (rounds.get(label) ?? 0) + 1;
  if (round > (isDelayed() ? MAX_SAME_REQUESTS : MAX_CHAINED_REQUESTS)) return undefined;
  const isHeld = !isCausedByInput() && LONG_POLL.test(String(url));
  const job = isHeld ? beginBriefly(label, HORIZON_MS) : begin(label);
  roundOf.set(job, round);
  return job;
}

function answered(job: Job | undefined): void {
  if (job) rounds.set(job.label, roundOf.get(job) ?? 0);
  resume(job, true);
}

function endOn(target: EventTarget, types: string[], job: Job | undefined): void {
  for (const type of types) listen(target, type, () => resume(job, true), true);
}

/** For something that is usually answered at once, but need not be answered at all. */
function expectBriefly(target: EventTarget, type: string): void {
  if (!isCaused() || isRepeating(type, MAX_SAME_REQUESTS)) return;
  const job = begin('');
  endOn(target, [type], job);
  startTimer(() => drop(job), HORIZON_MS);
}

function followFetch(): void {
  wrap<Window, Promise<unknown>>(window, 'fetch', (proceed, [input, init]) => {
    const request = input instanceof Request ? input : undefined;
    const options = init as RequestInit | undefined;
    const answer = proceed();
    // Beacons are sent and forgotten.
    const job = options?.keepalive ? undefined : requestJob(options?.method ?? request?.method, request?.url ?? input);
    return answer.finally(() => answered(job));
  });
  for (const prototype of [Response.prototype, Blob.prototype]) {
    for (const reader of BODY_READERS) {
      wrap<object, Promise<unknown>>(prototype, reader as never, (proceed) => {
        const job = isCaused() ? begin('the body of a response') : undefined;
        return proceed().finally(() => resume(job, true));
      });
    }
  }
}

function followXhr(): void {
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  wrap(XMLHttpRequest.prototype, 'open', (proceed, args, request) => {
    opened.set(request, args);
    return proceed();
  });
  wrap(XMLHttpRequest.prototype, 'send', (proceed, _args, request) => {
    const result = proceed();
    if (request.readyState === XMLHttpRequest.DONE) return result;
    const [method, url] = opened.get(request) ?? [];
    const job = requestJob(method, url);
    listen(request, 'readystatechange', () => request.readyState === XMLHttpRequest.DONE && answered(job));
    listen(request, 'loadend', () => drop(job), true);
    return result;
  });
}

/** A response that is read piece by piece, as Next.js reads a route and a chat its reply, and a new subscription. */
function followStreams(): void {
  const read = (proceed: () => Promise<unknown>): Promise<unknown> => {
    if (!isCausedByInput()) return followPromise(proceed(), undefined);
    const job = rounds.size > 0 ? beginBriefly('the body of a response', MAX_SILENCE_MS) : beginBriefly('', HORIZON_MS);
    return followPromise(proceed(), job);
  };
  wrap(ReadableStreamDefaultReader.prototype, 'read', read);
  wrap(Object.getPrototypeOf(new ReadableStream().values()), 'next', read);
  window.EventSource = new Proxy(EventSource, {
    construct: (target, args, newTarget) => {
      const source: EventSource = Reflect.construct(target, args, newTarget);
      if (isCausedByInput()) expectBriefly(source, 'message');
      return source;
    },
  });
}

export function followRequests(): void {
  followFetch();
  followStreams();
  followXhr();
  for (const reader of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'] as const) {
    wrap(FileReader.prototype, reader, (proceed, _args, self) => {
      const result = proceed();
      expectBriefly(self, 'loadend');
      return result;
    });
  }
  wrap<IDBDatabase, IDBTransaction>(IDBDatabase.prototype, 'transaction', (proceed) => {
    const transaction = proceed();
    if (isCaused() && !isRepeating('storage', 10)) endOn(transaction, ['complete', 'abort'], begin('storage'));
    return transaction;
  });
  for (const [prototype, sender] of [
    [WebSocket.prototype, 'send'],
    [Worker.prototype, 'postMessage'],
  ] as const) {
    wrap<EventTarget>(prototype, sender as never, (proceed, _args, self) => {
      expectBriefly(self, 'message');
      return proceed();
    });
  }
  for (const move of ['back', 'forward', 'go'] as const) {
    wrap(History.prototype, move, (proceed) => {
      expectBriefly(window, 'popstate');
      return proceed();
    });
  }
}
