import { nextFrame } from './input/settle.ts';
import { isField, isSecretField } from './secrets.ts';
import { queryAll } from './tree.ts';

const GREY = 'rgb(136, 136, 136)';
/** A mask whose screenshot never came lifts by itself. */
const MAX_MASK_MS = 60_000;
let masks: Animation[] = [];
/** Screenshots can overlap, and the masks stay until the last of them is taken. */
let holders = 0;

/** An animation restyles an element without touching the document, so the page sees no change. */
function cover(element: Element): void {
  const hold = (style: Keyframe): number => masks.push(element.animate([style, style], { duration: MAX_MASK_MS }));
  hold({ backgroundColor: GREY, filter: 'contrast(0)' });
  const { backgroundColor, filter } = getComputedStyle(element);
  // An `!important` rule outranks an animation.
  if (backgroundColor !== GREY || filter !== 'contrast(0)') hold({ opacity: 0, clipPath: 'inset(50%)' });
}

export async function mask(elements: Element[], secrets: boolean, known: string[]): Promise<void> {
  holders++;
  elements.forEach(cover);
  const holdsKnown = (text: string | null): boolean => known.some((value) => text?.includes(value));
  for (const element of queryAll(known.length > 0 ? 'body *,:host *' : 'input,textarea,select')) {
    const isFilled = isField(element) && element.value !== '';
    const texts = isField(element) ? [element.value] : [...element.childNodes].map((child) => child.nodeValue);
    if ((secrets && isFilled && isSecretField(element)) || texts.some(holdsKnown)) cover(element);
  }
  // A frame in another process is captured as it was last drawn.
  if (masks.length > 0) await nextFrame().then(nextFrame);
}

export function unmask(): void {
  if (--holders > 0) return;
  for (const each of masks) each.cancel();
  masks = [];
}
