import type { Page } from 'puppeteer-core';

/** Milliseconds from an input event, timed inside the page. */
export interface Timing {
  /** To the start of the first frame that finds the text in the page. That frame's own work is left out. */
  frame: number;
  /** To the end of the page's work on the first frame that shows the text: its callbacks, layout and paint. */
  paint: number;
}

/**
 * A resize observer runs after all of a frame's callbacks, so it sees what that frame will paint, whenever the page drew
 * it. A message posted from there arrives once the frame is painted.
 */
const WATCH = `(event, selector, text) => void (window.shown = new Promise((resolve) => {
  const probe = document.documentElement.appendChild(document.createElement('div'));
  probe.style.cssText = 'position: fixed; top: 0; width: 1px; height: 1px; contain: strict; pointer-events: none';
  const holders = () => [...document.querySelectorAll(selector)].filter((each) => each.textContent.includes(text));
  addEventListener(event, ({ timeStamp }) => {
    const timing = {};
    const note = (name) => {
      timing[name] ??= performance.now() - timeStamp;
      if (timing.frame === undefined || timing.paint === undefined) return;
      probe.remove();
      resolve(timing);
    };
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => note('paint');
    const observer = new ResizeObserver(() => {
      if (!holders().some((each) => each.checkVisibility({ opacityProperty: true, visibilityProperty: true }))) return;
      observer.disconnect();
      port2.postMessage(null);
    });
    observer.observe(probe);
    let frames = 1;
    requestAnimationFrame(function check() {
      if (timing.frame === undefined && holders().length > 0) note('frame');
      probe.style.width = (++frames % 2) + 1 + 'px';
      if (probe.isConnected) requestAnimationFrame(check);
    });
  }, { capture: true, once: true });
}))`;

/** From the first `event` that `act` causes until `selector` holds `text`. */
export async function timeUntilPainted(
  page: Page,
  event: string,
  selector: string,
  text: string,
  act: () => Promise<unknown>,
): Promise<Timing> {
  await page.evaluate(`(${WATCH})(...${JSON.stringify([event, selector, text])})`);
  await act();
  return (await page.evaluate('window.shown')) as Timing;
}

/** The same, to the start of the frame. */
export async function timeUntilShown(...args: Parameters<typeof timeUntilPainted>): Promise<number> {
  return (await timeUntilPainted(...args)).frame;
}
