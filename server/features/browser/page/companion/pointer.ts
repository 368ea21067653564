import { after, before, focusedElement, isEditable, onPath, targetOf } from '../dom.ts';
import { clip, report } from './report.ts';

function isOverText({ clientX: x, clientY: y }: MouseEvent): boolean {
  const node = document.caretRangeFromPoint(x, y)?.startContainer;
  if (!(node instanceof Text)) return false;
  const range = new Range();
  range.selectNodeContents(node);
  return [...range.getClientRects()].some((box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
}

function cursorAt(event: MouseEvent, target: Element): string {
  const { cursor, userSelect } = getComputedStyle(target);
  // A picture for a cursor always ends in a keyword to fall back on.
  const keyword = /[a-z-]+$/.exec(cursor)?.[0] ?? 'auto';
  if (keyword !== 'auto') return keyword;
  return isEditable(target) || (userSelect !== 'none' && isOverText(event)) ? 'text' : 'default';
}

function linkAt(event: Event): string {
  const href = onPath<HTMLAnchorElement>(event, 'a[href], area[href]')?.getAttribute('href');
  return href == null ? '' : clip(URL.parse(href, document.baseURI)?.href);
}

/** The cursor's shape, tooltips and the context menu. */
export function watchPointer(): void {
  let last = '';
  const hover = (event: MouseEvent): void => {
    const target = targetOf(event);
    if (!target) return;
    const title =
      onPath(event, '[title]')?.getAttribute('title') ?? target.querySelector(':scope > title')?.textContent;
    const state = { cursor: cursorAt(event, target), tooltip: clip(title), link: linkAt(event) };
    if (JSON.stringify(state) !== last) report({ type: 'hover', ...state });
    last = JSON.stringify(state);
  };
  for (const type of ['pointermove', 'pointerover', 'pointerup'] as const) before(type, hover);
  before('pointerout', ({ relatedTarget }) => {
    if (!relatedTarget || relatedTarget instanceof HTMLIFrameElement) last = '';
  });

  after('contextmenu', (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    const image = clip(onPath<HTMLImageElement>(event, 'img')?.currentSrc);
    const hasSelection = Boolean(getSelection()?.toString());
    const menu = { link: linkAt(event), image, hasSelection, isEditable: isEditable(focusedElement()) };
    report({ type: 'menu', ...menu }, targetOf(event));
  });
}
