import { ToolError } from '../../../protocol/result.ts';
import { originOf } from '../../browser/index.ts';
import type { Aim, AimOptions, Box, Facts, Focus, Point, Trigger } from '../page/api.ts';
import { findClosedRoots } from '../tab/closed-roots.ts';
import type { PageDocument } from '../tab/document.ts';
import type { Target } from '../tab/documents.ts';
import { isRefusal, type Visit } from '../tab/visit.ts';
import { beyondControl, CONTROL } from '../trust/access.ts';
import { consequenceOf } from '../trust/consequence.ts';

/** The element of a ref, once the caller may act in its frame. */
export async function reach(visit: Visit, ref: string): Promise<Target> {
  const target = visit.target(ref);
  await visit.access.authorize(await target.document.address(), CONTROL);
  return target;
}

export function inspect(visit: Visit, target: Target): Promise<Facts> {
  return visit.accepted(target, target.document.call('inspect', target.id));
}

/** Brings an element under the pointer's reach, through every frame around it. The point is in the tab's viewport. */
export async function aimAt(visit: Visit, target: Target, options: AimOptions = {}): Promise<Aim> {
  const { facts, ...spot } = await visit.accepted(target, target.document.call('aim', target.id, options));
  let { point, box } = spot;
  for (let frame = target.document.parent; frame; frame = frame.document.parent) {
    ({ point, box } = await visit.accepted(target, frame.document.call('aimThrough', frame.id, point, box, options)));
  }
  return { facts, point, box };
}

/** The innermost element at a point of the viewport, once the caller may act in its frame. */
export async function reachPoint(visit: Visit, point: Point): Promise<Target & { facts: Facts }> {
  let document = await visit.documents.main();
  let inner = point;
  for (;;) {
    await visit.access.authorize(await document.address(), CONTROL);
    const found = await document.call('elementAt', inner);
    if (isRefusal(found)) throw new ToolError('VALIDATION_ERROR', `The point ${point.x}, ${point.y} ${found.reason}.`);
    const target = { document, id: found.id };
    const facts = await inspect(visit, target);
    if (facts.kind !== 'frame') return { ...target, facts };
    document = await visit.documents.inside(target);
    inner = found.inner;
  }
}

/** The element that has the keyboard, once the caller may act in its frame. */
export async function reachFocus(visit: Visit, isWary = false): Promise<Target & { facts: Focus }> {
  let document = await visit.documents.main();
  for (;;) {
    await visit.access.authorize(await document.address(), CONTROL);
    let facts = await document.call('focused');
    if ((isWary || !facts.isFocusable) && visit.access.delegate) {
      // The keyboard may be in a closed shadow root of this element.
      await findClosedRoots(document);
      facts = await document.call('focused');
    }
    if (facts.kind !== 'frame') return { document, id: facts.id, facts };
    document = await visit.documents.inside({ document, id: facts.id });
  }
}

/** Draws the ring that shows the user what a delegate is about to touch. */
export function showTouch(visit: Visit, box: Box, isAsking = false): void {
  if (visit.access.delegate) visit.around.touches.emit({ box, isAsking }, visit.page.tabId);
}

/** Asks before something is bought, deleted, published or sent. Resolves to whether it had to. */
export async function confirm(
  visit: Visit,
  document: PageDocument,
  trigger: Trigger | undefined,
  what: string,
  box?: Box,
): Promise<boolean> {
  const address = await document.address();
  const consequence = trigger && visit.access.protectsSecrets(address) && consequenceOf(trigger);
  if (!consequence) return false;
  // Watching afresh lifts the guards, which must not hold up the user's own clicks while they decide.
  for (let each: PageDocument | undefined = document; each; each = each.parent?.document) await each.call('watch');
  if (box) showTouch(visit, box, true);
  try {
    const summary = `${what}, which looks like it will ${consequence}.`;
    return await visit.access.authorize(address, CONTROL, (site) => beyondControl('site-action', site, { summary }));
  } finally {
    if (box) showTouch(visit, box);
  }
}

export async function refuseSecret(visit: Visit, document: PageDocument, { isSecret }: Facts): Promise<void> {
  const address = await document.address();
  if (!isSecret || !visit.access.protectsSecrets(address)) return;
  const remedy = `Ask the user to fill it, or to mark ${originOf(address)} as the project's own in Settings.`;
  throw new ToolError('PERMISSION_DENIED', `That field takes a password, a one-time code or a card. ${remedy}`);
}

/** What the user allowed must be what is then set off. */
export function checkUnchanged(allowed: Trigger | undefined, now: Trigger | undefined): void {
  if (allowed?.words === now?.words && JSON.stringify(allowed?.form) === JSON.stringify(now?.form)) return;
  throw new ToolError('CONFLICT', 'The element changed after it was checked. Observe the page again.');
}
