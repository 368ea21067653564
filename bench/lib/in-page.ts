import type { Page } from 'puppeteer-core';

/** From the first `event` that `act` causes to the first frame in which `selector` holds `text`, timed inside the page. */
export async function timeUntilShown(
  page: Page,
  event: string,
  selector: string,
  text: string,
  act: () => Promise<unknown>,
): Promise<number> {
  await page.evaluate(`void (window.shown = new Promise((resolve) => addEventListener('${event}', ({ timeStamp }) => {
    const check = () => [...document.querySelectorAll(${JSON.stringify(selector)})].some((each) => each.textContent.includes(${JSON.stringify(text)}))
      ? resolve(performance.now() - timeStamp) : requestAnimationFrame(check);
    requestAnimationFrame(check);
  }, { capture: true, once: true })))`);
  await act();
  return Number(await page.evaluate('window.shown'));
}
