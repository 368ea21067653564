import type { CDPSession, Protocol } from 'puppeteer-core';
import { DEVICES, type Emulation } from '../../../protocol/browser/browser.ts';
import type { PaneMessage } from '../../../protocol/browser/browser-stream.ts';
import { throttle } from '../requests/fences.ts';
import { ignore } from '../tabs/live-page.ts';

export type View = Extract<PaneMessage, { type: 'view' }>;

/** The size of a tab that nobody has looked at. */
export const UNSEEN: View = { type: 'view', width: 1280, height: 800, pixelRatio: 1, prefersDark: false, isMac: false };

/** Milliseconds of delay, and bytes a second down and up, as Chromium's DevTools have them. */
const SPEEDS = {
  online: [0, -1, -1],
  offline: [0, -1, -1],
  'fast-4g': [165, 1_012_500, 168_750],
  'slow-4g': [562, 180_000, 84_375],
  '3g': [2000, 50_000, 50_000],
} as const;

const APPLE_ENGINE = 'like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1';

function userAgentOf(system: string | null | undefined, own: string): string {
  if (system === 'iPhone') return `Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 ${APPLE_ENGINE}`;
  if (system === 'iPad') return `Mozilla/5.0 (iPad; CPU OS 18_0 ${APPLE_ENGINE}`;
  if (!system) return '';
  return own.replace(/\(.*?\)/, '(Linux; Android 10; K)').replace(/(?:Headless)?(Chrome\/\S+)/, '$1 Mobile');
}

export function metricsOf(
  view: View,
  zoom: number,
  { device, landscape }: Emulation,
): Protocol.Emulation.SetDeviceMetricsOverrideRequest {
  if (!device) {
    const [width = 1, height = 1] = [view.width, view.height].map((size) => Math.max(1, Math.round(size / zoom)));
    return { width, height, deviceScaleFactor: view.pixelRatio * zoom, mobile: false };
  }
  const { width, height, scale, system } = DEVICES[device];
  const isTurned = landscape && system !== null;
  const size = isTurned ? { width: height, height: width } : { width, height };
  const screenOrientation = {
    type: isTurned ? 'landscapePrimary' : 'portraitPrimary',
    angle: isTurned ? 90 : 0,
  } as const;
  return { ...size, deviceScaleFactor: scale, mobile: system !== null, ...(system && { screenOrientation }) };
}

/** All but the size, which only a page's own session takes. */
export function emulate(cdp: CDPSession, emulation: Emulation, view: View, userAgent: string): Promise<unknown> {
  const { device, colorScheme, network } = emulation;
  const system = device && DEVICES[device].system;
  const [latency, downloadThroughput, uploadThroughput] = SPEEDS[network];
  const scheme = colorScheme === 'system' ? (view.prefersDark ? 'dark' : 'light') : colorScheme;
  const offline = network === 'offline';
  const sent = [
    cdp.send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: scheme }] }),
    cdp.send('Emulation.setTouchEmulationEnabled', { enabled: Boolean(system), maxTouchPoints: 5 }),
    cdp.send('Emulation.setUserAgentOverride', { userAgent: userAgentOf(system, userAgent) }),
    throttle(cdp, { offline, latency, downloadThroughput, uploadThroughput }),
  ];
  return Promise.all(sent.map((each) => each.catch(ignore)));
}
