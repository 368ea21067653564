import type { CDPSession, Protocol } from 'puppeteer-core';
import { closedPortOf, closePort } from './fences.ts';

/** Chromium holds a new worker back for the debugger even if the filter leaves it out, so each must be attached to. */
export const AUTO_ATTACH: Protocol.Target.SetAutoAttachRequest = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  filter: [{ type: 'iframe' }, { type: 'worker' }, { type: 'worklet' }],
};

/** Lets a page's worker run, and those that it starts. Its WebSockets obey the page's network rules only with `Network` on. */
export function releaseWorker(cdp: CDPSession, parent: CDPSession): void {
  cdp.on('Target.attachedToTarget', ({ sessionId }) => {
    const inner = cdp.connection()?.session(sessionId);
    if (inner) releaseWorker(inner, cdp);
  });
  void Promise.allSettled([
    cdp.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
    closePort(cdp, closedPortOf(parent)),
    cdp.send('Target.setAutoAttach', AUTO_ATTACH),
    cdp.send('Runtime.runIfWaitingForDebugger'),
  ]);
}
