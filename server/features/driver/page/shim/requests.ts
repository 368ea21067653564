import { begin, drop, HORIZON_MS, isCaused, isRepeating, type Job, resume, startTimer } from './work.ts';
import { listen, wrap } from './wrap.ts';

/** An address that is asked for more often than this within one action is being polled. */
const MAX_SAME_REQUESTS = 2;
const BODY_READERS = ['json', 'text', 'blob', 'arrayBuffer', 'formData', 'bytes'] as const;

function requestJob(method: unknown, url: unknown): Job | undefined {
  if (!isCaused()) return undefined;
  const label = `${method ?? 'GET'} ${String(url).split('?')[0]?.slice(0, 200)}`;
  return isRepeating(label, MAX_SAME_REQUESTS) ? undefined : begin(label);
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
    return answer.finally(() => resume(job, true));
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
    listen(request, 'readystatechange', () => request.readyState === XMLHttpRequest.DONE && resume(job, true));
    listen(request, 'loadend', () => drop(job), true);
    return result;
  });
}

export function followRequests(): void {
  followFetch();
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
