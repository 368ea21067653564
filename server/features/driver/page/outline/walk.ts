import { changes, hasHandler, watchRoot } from '../changes.ts';
import { squeeze } from '../text.ts';
import { forEachChild, isShown, shownText } from '../tree.ts';
import { type Edges, intersect, overlaps } from './edges.ts';
import { type Item, itemsFor, type Traits } from './items.ts';
import { fillsViewport } from './modal.ts';
import { ACTIONABLE, roleOf } from './roles.ts';

/** What an element's content inherits from it. */
interface Setting {
  element: Element;
  /** The part of the viewport in which content can be seen. */
  clip: Edges;
  isOnScreen: boolean;
  isVisible: boolean;
  /** The `position` of a collapsed panel around it, which hides all but what is positioned out of it. */
  collapsedBy?: string | undefined;
  /** Its text is transparent, or already stands as a control's name. */
  isMute: boolean;
  hasPointer: boolean;
  isInControl: boolean;
  keepsLines: boolean;
  mayReuse: boolean;
  depth: number;
}

/** Elements past this many, or nested deeper than this, are left out. */
const MAX_ELEMENTS = 200_000;
const MAX_DEPTH = 400;
const SKIPPED = new Set(['head', 'script', 'style', 'template', 'noscript', 'datalist', 'defs']);
const CHILDLESS = new Set([
  'input',
  'select',
  'textarea',
  'iframe',
  'frame',
  'img',
  'video',
  'audio',
  'progress',
  'meter',
]);
const HANDLER_ATTRIBUTES = '[onclick],[ondblclick],[onmousedown],[onmouseup],[onpointerdown]';

/** What blocks that were off screen last gave. One that is unchanged and has kept its size need not be read again. */
const remembered = new WeakMap<Element, { width: number; height: number; items: Item[] }>();

/** One reading of the document into items. */
export class Walk {
  isCut = false;
  readonly dialogs: Element[] = [];
  /** Fixed elements that fill the viewport. */
  readonly sheets: Element[] = [];
  private readonly viewport: Edges = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  private readonly range = document.createRange();
  private items: Item[] = [];
  private run: { text: string; element: Element; isOnScreen: boolean } | undefined;
  private count = 0;
  /** Counts what can change with no mutation to show for it. A block that holds any is never remembered. */
  private volatile = 0;

  read(mayReuse: boolean): Item[] {
    const element = document.documentElement;
    const unset = { isMute: false, hasPointer: false, isInControl: false, keepsLines: false };
    const setting = { element, clip: this.viewport, isOnScreen: true, isVisible: true, mayReuse, depth: 0, ...unset };
    return element ? this.collect(() => this.visit(element, setting)) : [];
  }

  private collect(fill: () => void): Item[] {
    this.endRun();
    const outer = this.items;
    const inner: Item[] = [];
    this.items = inner;
    fill();
    this.endRun();
    this.items = outer;
    return inner;
  }

  private add(items: Item[]): void {
    for (const item of items) this.items.push(item);
  }

  private endRun(): void {
    if (!this.run) return;
    const { text, element, isOnScreen } = this.run;
    const name = squeeze(text);
    if (name) this.items.push({ name, element, isOnScreen, children: [] });
    this.run = undefined;
  }

  private addText(node: Text, setting: Setting): void {
    if (!setting.isVisible || setting.isMute) return;
    const { data } = node;
    if (!this.run && !/\S/.test(data)) return;
    let { isOnScreen } = setting;
    if (isOnScreen && !this.run?.isOnScreen) {
      this.range.selectNodeContents(node);
      isOnScreen = overlaps(this.range.getBoundingClientRect(), setting.clip);
    }
    (setting.keepsLines ? data.split('\n') : [data]).forEach((text, index) => {
      if (index > 0) this.endRun();
      this.run ??= { text: '', element: setting.element, isOnScreen };
      this.run.text += text;
      this.run.isOnScreen ||= isOnScreen;
    });
  }

  private visitChildren(setting: Setting): void {
    const { element } = setting;
    if (element.shadowRoot) watchRoot(element.shadowRoot);
    const isFolded = element instanceof HTMLDetailsElement && !element.open;
    forEachChild(element, (child) => {
      if (isFolded && child.nodeName !== 'SUMMARY') return;
      if (child.nodeType === Node.TEXT_NODE) this.addText(child as Text, setting);
      else if (child.nodeType === Node.ELEMENT_NODE) this.visit(child as Element, setting);
    });
  }

  private visit(element: Element, outer: Setting): void {
    const tag = element.localName;
    if (SKIPPED.has(tag)) return;
    if (++this.count > MAX_ELEMENTS || outer.depth > MAX_DEPTH) {
      this.isCut = true;
      this.volatile++;
      return;
    }
    const mayReuse = outer.mayReuse && !changes.restyled.has(element);
    if (mayReuse && this.reuse(element, outer)) return;
    remembered.delete(element);
    if (element.hasAttributes() && (element.ariaHidden === 'true' || element.hasAttribute('inert'))) return;
    if (tag === 'br') this.endRun();
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') {
      // A popup can be shown by a rule alone, and takes no room where it is declared.
      if (style.position !== 'static') this.volatile++;
      return;
    }
    if (display === 'inline' || display === 'contents' || display === 'ruby') {
      this.describe(element, tag, style, { ...outer, mayReuse });
    } else if (style.contentVisibility !== 'hidden') {
      this.visitBox(element, tag, style, { ...outer, mayReuse }, display.startsWith('inline'));
    }
  }

  private reuse(element: Element, outer: Setting): boolean {
    const before = remembered.get(element);
    if (!before || changes.inside.has(element)) return false;
    const box = element.getBoundingClientRect();
    const isSameSize = Math.abs(box.width - before.width) < 0.5 && Math.abs(box.height - before.height) < 0.5;
    if (!isSameSize || overlaps(box, outer.clip) || !isShown(element)) return false;
    this.endRun();
    this.add(before.items);
    return true;
  }

  /** An element with a box of its own, which can be off screen, clip its content or scroll. */
  private visitBox(element: Element, tag: string, style: CSSStyleDeclaration, own: Setting, isInline: boolean): void {
    const box = element.getBoundingClientRect();
    const { position, overflow } = style;
    const volatileBefore = this.volatile;
    const floats = position === 'fixed' || position === 'absolute';
    if (floats) own.clip = this.viewport;
    if (position === 'fixed' || (floats && own.collapsedBy === 'static')) own.collapsedBy = undefined;
    const isRoot = tag === 'html' || tag === 'body';
    if (position === 'fixed' && !isRoot && fillsViewport(box)) this.sheets.push(element);
    own.isOnScreen = isRoot || overlaps(box, own.clip);
    if (own.isOnScreen || floats) this.volatile++;
    if (own.isOnScreen && style.opacity === '0' && element.getAnimations().length === 0) own.isMute = true;
    own.keepsLines = style.whiteSpaceCollapse !== 'collapse';
    const abilities: string[] = [];
    if (overflow !== 'visible' && !isRoot && !CHILDLESS.has(tag)) {
      if ((box.height === 0 || box.width === 0) && !overflow.includes('visible')) own.collapsedBy = position;
      own.clip = intersect(own.clip, box);
      const canScroll = /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1;
      if (canScroll && !own.collapsedBy) abilities.push('scrollable');
    }
    if (isInline) {
      this.describe(element, tag, style, own, abilities, box);
      return;
    }
    const items = this.collect(() => this.describe(element, tag, style, own, abilities, box));
    this.add(items);
    const { width, height } = box;
    if (this.volatile === volatileBefore && height > 0) remembered.set(element, { width, height, items });
  }

  private describe(
    element: Element,
    tag: string,
    style: CSSStyleDeclaration,
    own: Setting,
    abilities: string[] = [],
    box?: Edges,
  ): void {
    const hadPointer = own.hasPointer;
    own.element = element;
    own.depth++;
    own.isVisible = style.visibility === 'visible' && !own.collapsedBy;
    own.hasPointer = style.cursor === 'pointer';
    const role = own.isVisible ? roleOf(element, tag) : undefined;
    if (tag === 'label' && this.visitLabel(element as HTMLLabelElement, own)) return;
    let clickable: Traits['clickable'];
    if (own.isVisible && !own.isInControl && tag !== 'body' && tag !== 'html') {
      const hasAttributes = element.hasAttributes();
      if (own.hasPointer && !hadPointer) clickable = 'pointer';
      else if (hasHandler(element) || (hasAttributes && element.matches(HANDLER_ATTRIBUTES))) clickable = 'handler';
      if (hasAttributes && element.getAttribute('draggable') === 'true') abilities.push('draggable');
    }
    if (element.shadowRoot || CHILDLESS.has(tag)) this.volatile += tag === 'img' ? 0 : 1;
    if (!role && !clickable && abilities.length === 0) {
      if (!CHILDLESS.has(tag)) this.visitChildren(own);
      return;
    }
    if (role === 'dialog' || role === 'alertdialog') {
      this.dialogs.push(element);
      this.volatile++;
    }
    const isOnScreen = own.isOnScreen && overlaps(box ?? element.getBoundingClientRect(), own.clip);
    if (ACTIONABLE.has(role ?? '')) {
      own.isInControl = role === 'button' || role === 'link' || role === 'textbox';
      own.isMute = false;
    }
    const children = this.collect(() => CHILDLESS.has(tag) || this.visitChildren(own));
    this.add(itemsFor(element, tag, { role, clickable, abilities, isOnScreen }, children));
  }

  /** A label's text is its control's name, and is not said twice. It also stands in for a control that is hidden. */
  private visitLabel(label: HTMLLabelElement, own: Setting): boolean {
    const { control } = label;
    if (!control || !own.isVisible || control.ariaHidden === 'true') return false;
    this.volatile++;
    const isStandIn = !isShown(control);
    if (isStandIn && !/^(checkbox|radio|file)$/.test((control as HTMLInputElement).type)) return false;
    if (isStandIn) {
      this.endRun();
      const traits = { role: roleOf(control), clickable: undefined, abilities: [], isOnScreen: own.isOnScreen };
      const items = itemsFor(control, control.localName, traits, []);
      for (const item of items) item.name ||= shownText(label);
      this.add(items);
    }
    this.visitChildren({ ...own, isInControl: true, isMute: !control.hasAttribute('aria-label') });
    return true;
  }
}
