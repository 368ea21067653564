import type { CDPSession, Protocol } from 'puppeteer-core';
import { copyStart } from '../../../core/index.ts';
import type { RequestEntry } from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';
import { originOf } from '../tabs/address.ts';
import { ignore, type LivePage, type SessionEvent } from '../tabs/live-page.ts';
import type { Tabs } from '../tabs/tabs.ts';
import { BoundedLog } from './bounded-log.ts';

/** Bodies stay in Chromium until they are asked for, within these bounds. */
const BUFFERS = { maxTotalBufferSize: 32 << 20, maxResourceBufferSize: 4 << 20, maxPostDataSize: 64 << 10 };
const MAX_URL_CHARACTERS = 4000;

/** Nothing in it is masked: cookies and passwords are as they were sent. */
export interface RequestDetails {
  entry: RequestEntry;
  requestHeaders: Record<string, string>;
  responseHeaders: Record<string, string>;
  requestBody: string | null;
  /** Null when there is none, or Chromium no longer holds it. */
  responseBody: { data: string; isBase64: boolean } | null;
}

interface Exchange extends Pick<RequestDetails, 'requestHeaders' | 'responseHeaders' | 'requestBody'> {
  id: number;
  requestId: string;
  cdp: CDPSession;
  startedAt: number;
  isRedirect?: boolean;
}

/** The requests that each tab's pages made. */
export class NetworkLog {
  private readonly exchanges = new Map<number, Exchange>();
  readonly log = new BoundedLog<RequestEntry>((id) => this.exchanges.delete(id));
  /** By page, not by session: a frame's document is asked for in its parent's session and ends in its own. */
  private readonly running = new WeakMap<LivePage, Map<string, Exchange>>();

  constructor(private readonly tabs: Tabs) {
    tabs.events.on(({ type, tabId }) => type === 'closed' && this.log.clear(tabId));
  }

  async details(tabId: string, id: number): Promise<RequestDetails> {
    const entry = this.log.get(tabId, id);
    const exchange = this.exchanges.get(id);
    if (!entry || !exchange) throw new ToolError('NOT_FOUND', `Request ${id} is not in this tab's log. List it again.`);
    const { cdp, requestId, requestHeaders, responseHeaders, requestBody, isRedirect } = exchange;
    const reply = isRedirect ? undefined : await cdp.send('Network.getResponseBody', { requestId }).catch(ignore);
    const responseBody = reply ? { data: reply.body, isBase64: reply.base64Encoded } : null;
    return { entry, requestHeaders, responseHeaders, requestBody, responseBody };
  }

  follow({ page, cdp }: SessionEvent): void {
    const { tabId } = page;
    const running = this.running.get(page) ?? new Map<string, Exchange>();
    this.running.set(page, running);
    const respond = (requestId: string, { status, mimeType, headers }: Protocol.Network.Response): void => {
      const exchange = running.get(requestId);
      if (!exchange) return;
      exchange.responseHeaders = { ...headers, ...exchange.responseHeaders };
      this.log.update(tabId, exchange.id, { status, mimeType });
    };
    const end = (requestId: string, timestamp: number, fields: Partial<RequestEntry>): void => {
      const exchange = running.get(requestId);
      if (!exchange) return;
      running.delete(requestId);
      exchange.cdp = cdp;
      const durationMs = Math.max(0, Math.round((timestamp - exchange.startedAt) * 1000));
      const entry = this.log.update(tabId, exchange.id, { ...fields, durationMs });
      if (entry) this.tabs.events.emit({ type: 'requestEnded', tabId, entry });
    };

    cdp.send('Network.enable', BUFFERS).catch(ignore);
    cdp.on('Network.requestWillBeSent', (event) => {
      const { requestId, request, timestamp, redirectResponse, type = 'Other', documentURL } = event;
      if (/^(data|chrome[\w-]*):/.test(request.url) || page.signal.aborted) return;
      const earlier = running.get(requestId);
      if (earlier && redirectResponse) {
        earlier.isRedirect = true;
        respond(requestId, redirectResponse);
        end(requestId, timestamp, {});
      }
      const { id } = this.log.add({
        ...{ tabId, at: Date.now(), method: request.method, url: copyStart(request.url, MAX_URL_CHARACTERS), type },
        ...{ origin: originOf(documentURL), status: null, mimeType: null, error: null, bytes: 0, durationMs: null },
      });
      const sent = { requestHeaders: request.headers, responseHeaders: {}, requestBody: request.postData ?? null };
      const exchange = { id, requestId, cdp, startedAt: timestamp, ...sent };
      running.set(requestId, exchange);
      this.exchanges.set(id, exchange);
    });
    cdp.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers }) => {
      const exchange = running.get(requestId);
      if (exchange) exchange.requestHeaders = headers;
    });
    cdp.on('Network.responseReceivedExtraInfo', ({ requestId, headers, statusCode }) => {
      const exchange = running.get(requestId);
      // A redirect's headers may arrive after the request that follows it has begun.
      if (exchange && (statusCode < 300 || statusCode >= 400)) Object.assign(exchange.responseHeaders, headers);
    });
    cdp.on('Network.responseReceived', ({ requestId, response }) => respond(requestId, response));
    cdp.on('Network.loadingFinished', ({ requestId, timestamp, encodedDataLength: bytes }) =>
      end(requestId, timestamp, { bytes }),
    );
    cdp.on('Network.loadingFailed', ({ requestId, timestamp, errorText, corsErrorStatus: cors }) =>
      end(requestId, timestamp, { error: cors ? `CORS: ${cors.corsError}` : errorText }),
    );
  }
}
