import type { ConnectionTransport } from 'puppeteer-core';

/** A browser-level CDP connection. The transport's `onclose` reports that the browser is gone. */
export interface HostedBrowser {
  transport: ConnectionTransport;
  /** It is someone else's too: its other pages are left alone, and it keeps running when Berth stops. */
  isShared: boolean;
  pid?: number | undefined;
  /** Why it ended before it answered, and what to do about that. */
  explainFailure(): Promise<string>;
  /** Gives up on a browser that has stopped answering, which closes the transport. */
  abandon?(): void;
  /** Resolves once the browser has gone, ending it by force if need be. */
  release(): Promise<void>;
}

/** Supplies live pages. All else is written against CDP, so a host need only relay that. */
export interface BrowserHost {
  connect(profileId: string): Promise<HostedBrowser>;
}
