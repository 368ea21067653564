import { setTimeout as delay } from 'node:timers/promises';
import { type Core, newId, type ToolContext } from '../../core/index.ts';
import { TOKEN_KEY } from '../../protocol/instance.ts';
import type { Browser } from '../browser/index.ts';

interface Framing {
  spaceId?: string | undefined;
  width: number;
  height: number;
}

const POLL_MS = 200;
/** A page with a running animation never looks the same twice. */
const MAX_LOOKS = 15;

/** Opens the workbench in a throwaway tab, with a token that ends with this call, and takes its picture once it is still. */
export async function photographWorkbench(
  core: Core,
  browser: Browser,
  { spaceId, width, height }: Framing,
  context: ToolContext,
): Promise<string> {
  const { token, withdraw } = core.tokens.lend(() => ({ kind: 'ui', id: 'screenshot', name: 'Screenshot' }));
  const tab = await browser.open({
    openedBy: context.caller,
    spaceId,
    context: newId('screenshot'),
    isPrivate: true,
    show: false,
  });
  try {
    return await browser.use(tab.tabId, context, async (page) => {
      const { cdp } = page;
      await cdp.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: false });
      const source = `if (origin === ${JSON.stringify(core.endpoints.url)}) localStorage[${JSON.stringify(TOKEN_KEY)}] = ${JSON.stringify(token)}`;
      await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source });
      await browser.navigate(page, `${core.endpoints.url}/#space=${tab.spaceId}`);
      const isConnected = async (): Promise<boolean> =>
        (await cdp.send('Runtime.evaluate', { expression: '!!document.querySelector("[data-connection=connected]")' }))
          .result.value;
      while (!(await isConnected())) await delay(POLL_MS, undefined, context);
      let [before, picture] = ['none', ''];
      for (let looks = 0; before !== picture && looks < MAX_LOOKS; looks++) {
        await delay(POLL_MS * 2, undefined, context);
        [before, picture] = [picture, (await cdp.send('Page.captureScreenshot', { format: 'png' })).data];
      }
      return picture;
    });
  } finally {
    withdraw();
    await browser.close(tab.tabId);
  }
}
