import { within } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Box } from '../page/api.ts';
import { findClosedRoots } from '../tab/closed-roots.ts';
import type { PageDocument } from '../tab/document.ts';
import type { Visit } from '../tab/visit.ts';
import { READ } from '../trust/access.ts';
import { FRAME_PATIENCE_MS, MAX_FRAME_DEPTH, withMainDocument } from './read-page.ts';

/** Models take no picture with a longer side than this. */
const MAX_SIDE = 8000;

export interface Screenshot {
  data: string;
  mimeType: string;
  width: number;
  height: number;
}

/** Greys out secret fields, and each frame that the caller may not read or that cannot be checked. */
async function mask(visit: Visit, document: PageDocument, masked: PageDocument[], level = 0): Promise<void> {
  const hidden: number[] = [];
  const maskFrame = async (id: number): Promise<boolean> => {
    const inner = await visit.documents.inside({ document, id });
    if (level >= MAX_FRAME_DEPTH || !visit.access.mayRead(await inner.address())) return false;
    await mask(visit, inner, masked, level + 1);
    return true;
  };
  const protects = visit.access.protectsSecrets(await document.address());
  if (protects || visit.page.frames.size > 0) await findClosedRoots(document);
  const frames = await document.call('frames');
  await Promise.all(
    frames.map(async (id) => (await within(FRAME_PATIENCE_MS, maskFrame(id)).catch(() => false)) || hidden.push(id)),
  );
  masked.push(document);
  await document.call('mask', hidden, protects, protects ? visit.state.secrets.searched : []);
}

async function areaOf(visit: Visit, main: PageDocument, ref: string | undefined, fullPage: boolean): Promise<Box> {
  if (fullPage) return (await visit.page.cdp.send('Page.getLayoutMetrics')).cssContentSize;
  if (!ref) return main.call('viewport');
  const target = visit.target(ref);
  await visit.access.authorize(await target.document.address(), READ);
  // Only a caller that may change the tab gets to scroll it.
  const { delegate } = visit.access;
  const mayScroll = !delegate || visit.around.claims.all.get(visit.page.tabId)?.holder.id === delegate.id;
  let box = await visit.accepted(target, target.document.call('measure', target.id, mayScroll));
  for (let frame = target.document.parent; frame; frame = frame.document.parent) {
    box = await visit.accepted(target, frame.document.call('measure', frame.id, mayScroll, box));
  }
  const { x, y } = await main.call('viewport');
  if (box.width < 1 || box.height < 1) throw new ToolError('CONFLICT', `${ref} has no size. Take the whole page.`);
  return { ...box, x: box.x + x, y: box.y + y };
}

export function screenshot(visit: Visit, ref: string | undefined, fullPage: boolean): Promise<Screenshot> {
  return withMainDocument(visit, async (main) => {
    const area = await areaOf(visit, main, ref, fullPage);
    const { value: density } = await main.evaluate('devicePixelRatio');
    const view = await main.call('viewport');
    const [width, height] = [Math.min(Math.ceil(area.width), MAX_SIDE), Math.min(Math.ceil(area.height), MAX_SIDE)];
    const fits =
      area.x >= view.x &&
      area.y >= view.y &&
      area.x + width <= view.x + view.width &&
      area.y + height <= view.y + view.height;
    const masked: PageDocument[] = [];
    try {
      if (visit.access.delegate) await mask(visit, main, masked);
      // One pixel of the picture is one of the page, so that a point in it can be clicked.
      const clip = { x: area.x, y: area.y, width, height, scale: 1 / density };
      const data = await visit.page.screenshot({
        clip,
        captureBeyondViewport: !fits,
        optimizeForSpeed: true,
      });
      // A page that arrived meanwhile was neither checked nor masked.
      await Promise.all(masked.map((document) => document.call('place')));
      return { data, mimeType: 'image/png', width, height };
    } finally {
      for (const document of masked) document.call('unmask').catch(() => {});
    }
  });
}
