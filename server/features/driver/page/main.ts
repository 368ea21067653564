/** The driver's half inside a page. It runs in an isolated world, one copy to a document. */
import type { PageApi, Refusal } from './api.ts';
import { nextChange } from './changes.ts';
import { elementOf, idOf } from './ids.ts';
import { aim, aimThrough, boxOf, modalCover, outOfFrame, patiently, STALE, scrollTo, viewportOf } from './input/aim.ts';
import { factsOf, focused } from './input/facts.ts';
import { choose, findOption, focus, setValue } from './input/fields.ts';
import { guardKeys, liftGuard } from './input/guard.ts';
import { settle, watch } from './input/settle.ts';
import { mask, unmask } from './mask.ts';
import { outline, place } from './outline/outline.ts';
import { elementAtPoint, noteRootsAround, queryAll } from './tree.ts';

function using<Value>(id: number, use: (element: Element) => Value): Value | Refusal {
  const element = elementOf(id);
  return element ? use(element) : STALE;
}

const api: PageApi & { element: typeof elementOf; noteRootsAround: typeof noteRootsAround } = {
  noteRootsAround,
  element: elementOf,
  place,
  outline,
  watch,
  settle: async (boundMs, frames, known) => ({
    ...(await settle(boundMs, frames)),
    outline: known === null ? undefined : outline(known, true),
  }),
  nextChange,
  findOption: async (id, name, mayScroll) => using(id, (list) => findOption(list, name, mayScroll)),
  unmask,
  inspect: (id) => using(id, factsOf),
  aim: async (id, options) => using(id, (element) => aim(element, options)),
  aimThrough: async (id, point, box, options) => using(id, (frame) => aimThrough(frame, point, box, options)),
  focused,
  uncovered: async (id) => using(id, (element) => patiently(element, () => modalCover(element) ?? {})),
  focus: async (id, selection, protectSecrets) => using(id, (element) => focus(element, selection, protectSecrets)),
  guardKeys: (id, rules) => {
    watch();
    guardKeys(id === null ? undefined : elementOf(id), rules);
  },
  liftGuard,
  setValue: (id, value) => using(id, (element) => setValue(element as HTMLInputElement, value)),
  choose: (id, options) => using(id, (element) => choose(element as HTMLSelectElement, options)),
  viewport: () => ({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight }),
  frames: () => queryAll('iframe,frame,object,embed').map(idOf),
  mask: (ids, secrets, known) =>
    mask(
      ids.flatMap((id) => elementOf(id) ?? []),
      secrets,
      known,
    ),
  elementAt: ({ x, y }) => {
    const element = elementAtPoint(x, y);
    if (!element)
      return { refused: 'unfit', reason: `is outside the viewport, which is ${innerWidth} by ${innerHeight}` };
    const frame = viewportOf(element);
    return { id: idOf(element), inner: { x: (x - frame.x) / frame.scale, y: (y - frame.y) / frame.scale } };
  },
  measure: (id, mayScroll, inner) =>
    using(id, (element) => {
      if (mayScroll) element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
      return inner ? outOfFrame(element, inner) : boxOf(element);
    }),
  reveal: (id) =>
    using(id, (element) => {
      watch();
      scrollTo(element);
      return null;
    }),
};

/** The server's way in. Text is the quickest form for a large answer to travel in. */
async function ask(name: keyof PageApi, args: unknown[]): Promise<string> {
  return JSON.stringify(await Reflect.apply(api[name], undefined, args));
}

Object.assign(globalThis, { driver: { ...api, ask } });
