import { nextFrame } from './input/settle.ts';
import { replaceCards } from './secret-words.ts';
import { isField, isSecretField } from './secrets.ts';
import { squeeze } from './text.ts';
import { queryAll } from './tree.ts';

const GREY = 'rgb(136, 136, 136)';
/** A mask whose screenshot never came lifts by itself. */
const MAX_MASK_MS = 60_000;
/** A drawn card keeps each group of its digits in an element of its own. */
const MAX_CARD_PARTS = 20;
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

/** The text that an element draws by itself, or with children that hold only text. */
function textsOf(element: Element): string[] {
  if (isField(element)) return [element.value];
  const own = [...element.childNodes].map((child) => child.nodeValue ?? '');
  const { childElementCount: count } = element;
  const isPieced = count > 1 && count <= MAX_CARD_PARTS && !element.querySelector(':scope > * > *');
  return isPieced ? [...own, squeeze(element.textContent ?? '')] : own;
}

export async function mask(elements: Element[], secrets: boolean, known: string[]): Promise<void> {
  holders++;
  elements.forEach(cover);
  const holdsSecret = (text: string): boolean =>
    known.some((value) => text.includes(value)) || replaceCards(text, '') !== text;
  for (const element of secrets ? queryAll('body,body :not(script,style),:host :not(style)') : []) {
    const isFilled = isField(element) && element.value !== '';
    if ((isFilled && isSecretField(element)) || textsOf(element).some(holdsSecret)) cover(element);
  }
  // A frame in another process is captured as it was last drawn.
  if (masks.length > 0) await nextFrame().then(nextFrame);
}

export function unmask(): void {
  if (--holders > 0) return;
  for (const each of masks) each.cancel();
  masks = [];
}
