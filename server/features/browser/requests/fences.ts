import type { CDPSession, Protocol } from 'puppeteer-core';

/** What a tab is held to, beyond the requests that are paused in every tab. */
export interface Fence {
  /** No request reaches this port, on any host. */
  closedPort: string;
  /** Every request is put to the guards: scripts, styles and images too, and those of workers. */
  pausesAll: boolean;
}

export type Conditions = Pick<
  Protocol.Network.EmulateNetworkConditionsRequest,
  'offline' | 'latency' | 'downloadThroughput' | 'uploadThroughput'
>;

const UNLIMITED: Conditions = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
/** Chromium keeps one set of conditions for a session, which the user's emulation and a closed port must share. */
const sessions = new WeakMap<CDPSession, { conditions?: Conditions; closedPort?: string | undefined }>();

/** The requests that a fence has paused. */
export function patternsOf({ closedPort, pausesAll }: Fence): Protocol.Fetch.RequestPattern[] {
  return [{ urlPattern: pausesAll ? '*' : `*:${closedPort}/*` }];
}

/** Slows or cuts a session's network, and leaves its closed port closed. */
export function throttle(cdp: CDPSession, conditions: Conditions): Promise<unknown> {
  sessions.set(cdp, { ...sessions.get(cdp), conditions });
  if (!sessions.get(cdp)?.closedPort) return cdp.send('Network.emulateNetworkConditions', conditions);
  return Promise.all([cdp.send('Network.overrideNetworkState', conditions), sendRules(cdp)]);
}

export function closedPortOf(cdp: CDPSession): string | undefined {
  return sessions.get(cdp)?.closedPort;
}

/** A WebSocket cannot be paused or blocked, but it does obey a rule that takes its address offline. */
export async function closePort(cdp: CDPSession, closedPort: string | undefined): Promise<void> {
  if (sessions.get(cdp)?.closedPort === closedPort) return;
  sessions.set(cdp, { ...sessions.get(cdp), closedPort });
  await sendRules(cdp).catch(() => {});
}

function sendRules(cdp: CDPSession): Promise<unknown> {
  const { conditions, closedPort } = sessions.get(cdp) ?? {};
  const closed = (closedPort ? ['http', 'https', 'ws', 'wss'] : []).map((scheme) => ({
    ...UNLIMITED,
    urlPattern: `${scheme}://*:${closedPort}/*`,
    offline: true,
  }));
  const matchedNetworkConditions = [...closed, ...(conditions ? [{ ...conditions, urlPattern: '' }] : [])];
  // The protocol's types still demand the `offline` for all rules that Chromium has replaced with one for each.
  return cdp.send('Network.emulateNetworkConditionsByRule', {
    matchedNetworkConditions,
  } as unknown as Protocol.Network.EmulateNetworkConditionsByRuleRequest);
}
