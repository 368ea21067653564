import type { Protocol } from 'puppeteer-core';
import { ToolError } from '../../../protocol/result.ts';
import type { Aim, Point } from '../page/api.ts';
import type { PageDocument } from '../tab/document.ts';
import type { Target } from '../tab/documents.ts';
import type { Visit } from '../tab/visit.ts';
import { aimAt, checkUnchanged, confirm, inspect, reach, reachPoint, refuseSecret, showTouch } from './aim.ts';
import { MODIFIERS } from './keys.ts';

/** A click that the page dodges is aimed again this many times. */
const MAX_TRIES = 3;
/** Sortable lists start a drag only after a few moves. */
const DRAG_MOVES = 6;
/** A scroll with no distance given leaves a little of the last screen in view. */
const SCREENFUL = 0.85;

type MouseEvent = Protocol.Input.DispatchMouseEventRequest;

export interface ClickOptions {
  double?: boolean | undefined;
  button?: 'left' | 'right' | undefined;
  modifier?: keyof typeof MODIFIERS | undefined;
}

/** Sent together, since Chromium holds a lone move back until the next frame. */
async function sendMouse(visit: Visit, ...events: MouseEvent[]): Promise<void> {
  visit.checkMayAct();
  const { page } = visit;
  await page.afterScreenshots(() =>
    Promise.all(events.map((event) => page.cdp.send('Input.dispatchMouseEvent', event))),
  );
}

function clickEvents(point: Point, { double, button = 'left', modifier }: ClickOptions): MouseEvent[] {
  const common = { ...point, modifiers: modifier ? MODIFIERS[modifier] : 0 };
  const presses = (double ? [1, 2] : [1]).flatMap((clickCount): MouseEvent[] => [
    { ...common, type: 'mousePressed', button, clickCount },
    { ...common, type: 'mouseReleased', button, clickCount },
  ]);
  return [{ ...common, type: 'mouseMoved' }, ...presses];
}

/** Settles the document that took the input and those around it. Resolves to whether the input missed. */
async function settleThrough(visit: Visit, document: PageDocument, frames = 0): Promise<boolean> {
  let missed = await visit.settle(document, frames);
  for (let frame = document.parent; frame; frame = frame.document.parent) {
    const { pending } = visit;
    if (visit.documents.isCurrent(frame.document) && (await visit.settle(frame.document))) missed = true;
    visit.pending = [...new Set([...pending, ...visit.pending])];
  }
  return missed;
}

async function clickAimed(
  visit: Visit,
  aimOnce: () => Promise<Aim & { document: PageDocument }>,
  options: ClickOptions,
): Promise<void> {
  let aim = await aimOnce();
  const allowed = aim.facts.onClick;
  const trigger = options.button === 'right' ? undefined : allowed;
  if (await confirm(visit, aim.document, trigger, `Click ${aim.facts.label}`, aim.box)) aim = await aimOnce();
  for (let tries = 1; ; tries++) {
    if (visit.access.protectsSecrets(await aim.document.address())) checkUnchanged(allowed, aim.facts.onClick);
    showTouch(visit, aim.box);
    await sendMouse(visit, ...clickEvents(aim.point, options));
    if (!(await settleThrough(visit, aim.document))) return;
    if (tries === MAX_TRIES)
      throw new ToolError('CONFLICT', 'Something else keeps moving under the pointer, so nothing was clicked.');
    aim = await aimOnce();
  }
}

export function click(visit: Visit, target: Target, options: ClickOptions = {}): Promise<void> {
  const { document, id } = target;
  const aimOnce = async (): Promise<Aim & { document: PageDocument }> => {
    const aim = await aimAt(visit, target);
    if (aim.facts.kind !== 'frame') return { ...aim, document };
    throw new ToolError('VALIDATION_ERROR', `${document.refOf(id)} is a frame. Click something in it, or a point.`);
  };
  return clickAimed(visit, aimOnce, options);
}

export function clickPoint(visit: Visit, point: Point, options: ClickOptions): Promise<void> {
  const aimOnce = async (): Promise<Aim & { document: PageDocument }> => {
    const { document, facts } = await reachPoint(visit, point);
    await document.call('watch');
    return { document, facts, point, box: { x: point.x - 8, y: point.y - 8, width: 16, height: 16 } };
  };
  return clickAimed(visit, aimOnce, options);
}

export async function hover(visit: Visit, ref: string): Promise<void> {
  const target = await reach(visit, ref);
  const { point, box } = await aimAt(visit, target, { evenDisabled: true, unguarded: true });
  showTouch(visit, box);
  await sendMouse(visit, { ...point, type: 'mouseMoved' });
  await settleThrough(visit, target.document);
}

export type Direction = 'up' | 'down' | 'left' | 'right';

export async function scroll(visit: Visit, ref?: string, direction?: Direction, pixels?: number): Promise<void> {
  const target = ref ? await reach(visit, ref) : undefined;
  const document = target?.document ?? (await visit.documents.main());
  visit.showsScreen = true;
  if (target && !direction) {
    await visit.accepted(target, document.call('reveal', target.id));
  } else {
    const aim = target && (await aimAt(visit, target, { evenDisabled: true, unguarded: true }));
    const { width, height } = aim?.box ?? (await document.call('viewport'));
    const point = aim?.point ?? { x: width / 2, y: height / 2 };
    if (!aim) await document.call('watch');
    const isAcross = direction === 'left' || direction === 'right';
    const sign = direction === 'up' || direction === 'left' ? -1 : 1;
    const distance = sign * (pixels ?? Math.round((isAcross ? width : height) * SCREENFUL));
    await sendMouse(visit, {
      ...point,
      type: 'mouseWheel',
      deltaX: isAcross ? distance : 0,
      deltaY: isAcross ? 0 : distance,
    });
  }
  await settleThrough(visit, document, 2);
}

export async function drag(visit: Visit, ref: string, toRef: string): Promise<void> {
  const [source, destination] = [await reach(visit, ref), await reach(visit, toRef)];
  const [from, to] = [await inspect(visit, source), await inspect(visit, destination)];
  await refuseSecret(visit, source.document, from);
  await refuseSecret(visit, destination.document, to);
  // A drop on a bin deletes, and a drag that ends where it began is a click.
  await confirm(visit, destination.document, to.onClick, `Drag ${from.label} to ${to.label}`);
  const { cdp } = visit.page;
  let data: Protocol.Input.DragData | undefined;
  const onDrag = (event: Protocol.Input.DragInterceptedEvent): void => {
    data = event.data;
  };
  const held = { button: 'left', buttons: 1 } as const;
  const start = await aimAt(visit, source, { unguarded: true });
  let point = start.point;
  showTouch(visit, start.box);
  cdp.on('Input.dragIntercepted', onDrag);
  await cdp.send('Input.setInterceptDrags', { enabled: true });
  try {
    await sendMouse(
      visit,
      { ...point, type: 'mouseMoved' },
      { ...point, ...held, type: 'mousePressed', clickCount: 1 },
    );
    const end = await aimAt(visit, destination, { evenDisabled: true, unguarded: true });
    showTouch(visit, end.box);
    for (let move = 1; move <= DRAG_MOVES + 1; move++) {
      const share = Math.min(1, move / DRAG_MOVES);
      point = {
        x: start.point.x + (end.point.x - start.point.x) * share,
        y: start.point.y + (end.point.y - start.point.y) * share,
      };
      if (!data) await sendMouse(visit, { ...point, ...held, type: 'mouseMoved' });
    }
    // The browser's own drag and drop runs outside the page, and is replayed to it.
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      if (data) await cdp.send('Input.dispatchDragEvent', { ...point, type, data });
    }
  } finally {
    cdp.off('Input.dragIntercepted', onDrag);
    await cdp.send('Input.dispatchMouseEvent', { ...point, type: 'mouseReleased', button: 'left', clickCount: 1 });
    await cdp.send('Input.setInterceptDrags', { enabled: false });
  }
  await settleThrough(visit, destination.document);
}
