import type { Protocol } from 'puppeteer-core';
import type { PickedElement, SourcePlace } from '../../../protocol/browser/browser.ts';
import { ElementFacts } from '../../../protocol/browser/browser-develop.ts';
import { ToolError } from '../../../protocol/result.ts';
import { stackInText } from '../logs/format.ts';
import describeScript from '../page/develop/describe.ts?script';
import { type FrameSession, ignore, type LivePage } from '../tabs/live-page.ts';
import { boxOf } from '../tabs/world.ts';
import type { Sources } from './sources.ts';

const MARGIN_PX = 8;
const highlightConfig: Protocol.Overlay.HighlightConfig = {
  showInfo: true,
  contentColor: { r: 37, g: 99, b: 235, a: 0.25 },
  paddingColor: { r: 63, g: 194, b: 118, a: 0.3 },
  marginColor: { r: 242, g: 162, b: 107, a: 0.3 },
};

interface Node {
  session: FrameSession;
  backendNodeId: number;
}

/** Highlights what is under the pointer until the user clicks, which the page does not see. */
export async function waitForPick(page: LivePage, signal: AbortSignal, onReady: () => void): Promise<Node> {
  const steps: (() => unknown)[] = [];
  try {
    return await new Promise<Node>((resolve, reject) => {
      for (const each of [signal, page.signal])
        each.addEventListener('abort', () => reject(each.reason), { once: true });
      for (const session of page.sessions()) {
        const { cdp } = session;
        const onPick = ({ backendNodeId }: { backendNodeId: number }): void => resolve({ session, backendNodeId });
        cdp.on('Overlay.inspectNodeRequested', onPick);
        cdp.send('DOM.enable').catch(ignore);
        cdp.send('Overlay.enable').catch(ignore);
        cdp
          .send('Overlay.setInspectMode', { mode: 'searchForNode', highlightConfig })
          .then(() => session.parent || onReady(), ignore);
        steps.push(() => {
          cdp.off('Overlay.inspectNodeRequested', onPick);
          return Promise.allSettled([cdp.send('Overlay.disable'), cdp.send('DOM.disable')]);
        });
      }
    });
  } finally {
    await Promise.all(steps.map((step) => step()));
  }
}

async function factsOf({ session: { cdp }, backendNodeId }: Node): Promise<ElementFacts> {
  const { objectId = '' } = (await cdp.send('DOM.resolveNode', { backendNodeId })).object;
  // In the page's own world, the only one that sees what a framework has put on an element.
  const functionDeclaration = `function () { const berthNode = this, berthFacts = {}; ${describeScript}; return berthFacts; }`;
  const { result } = await cdp.send('Runtime.callFunctionOn', { objectId, functionDeclaration, returnByValue: true });
  cdp.send('Runtime.releaseObject', { objectId }).catch(ignore);
  const facts = ElementFacts.safeParse(result.value).data;
  if (!facts) throw new ToolError('TOOL_FAILED', 'That element could not be read. Pick it again.');
  return facts;
}

async function screenshotOf(page: LivePage, { session, backendNodeId }: Node): Promise<string> {
  const box = await boxOf(session, { backendNodeId });
  const { pageX, pageY, clientWidth, clientHeight } = (await page.cdp.send('Page.getLayoutMetrics')).cssVisualViewport;
  const [left, top] = [Math.max(0, box.x - MARGIN_PX), Math.max(0, box.y - MARGIN_PX)];
  const width = Math.min(clientWidth, box.x + box.width + MARGIN_PX) - left;
  const height = Math.min(clientHeight, box.y + box.height + MARGIN_PX) - top;
  return page.screenshot({ format: 'png', clip: { x: pageX + left, y: pageY + top, width, height, scale: 1 } });
}

async function sourceOf(
  page: LivePage,
  facts: ElementFacts,
  sources: Sources,
  projectId: string,
): Promise<SourcePlace | null> {
  const place = facts.file && (await sources.inProject(projectId, facts.file));
  if (place)
    return place.line > 0 ? place : sources.refine(projectId, { ...place, line: 1, column: 1 }, facts.tag, facts.words);
  for (const stack of facts.stacks) {
    // The first frame is React's own, and the second wrote the element.
    const frame = stackInText(stack)[1];
    const found = frame && (await sources.locate(page, projectId, frame));
    if (found && !found.path.includes('node_modules/')) return found;
  }
  return null;
}

export async function describeElement(
  page: LivePage,
  node: Node,
  sources: Sources,
  projectId: string | null,
): Promise<PickedElement> {
  const facts = await factsOf(node);
  const { url, label, selector, html, styles, component } = facts;
  const source = projectId ? await sourceOf(page, facts, sources, projectId) : null;
  const screenshot = (await screenshotOf(page, node).catch(ignore)) ?? null;
  return { url, label, selector, html, styles, component, source, screenshot };
}
