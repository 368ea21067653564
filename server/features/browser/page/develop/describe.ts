import type { ElementFacts } from '../../../../protocol/browser/browser-develop.ts';
import { selectorOf } from './selector.ts';

/** The server wraps this script in a function that gives the first and returns the second. */
declare const berthNode: Node;
declare const berthFacts: Partial<ElementFacts>;

const MAX_HTML_CHARACTERS = 8000;
const MAX_OWNERS = 10;
const STYLES =
  `display position top right bottom left z-index width height margin padding border border-radius box-sizing
  overflow color background-color background-image opacity box-shadow font-family font-size font-weight line-height
  text-align text-decoration-line white-space flex flex-direction flex-wrap align-items justify-content gap
  grid-template-columns transform cursor`.split(/\s+/);
const UNREMARKABLE = /^(none|auto|normal|visible|static|start|row|nowrap|0px|0 1 auto|0px none.*|rgba\(0, 0, 0, 0\))$/;

interface Fiber {
  type?: { displayName?: string; name?: string };
  _debugSource?: { fileName: string; lineNumber: number; columnNumber?: number };
  _debugStack?: Error;
  _debugOwner?: Fiber;
}

interface Marked extends Element {
  __svelte_meta?: { loc?: { file: string; line: number; column: number; char?: number } };
  __vueParentComponent?: { type: { __file?: string; __name?: string; name?: string } };
}

type Origin = Pick<ElementFacts, 'component' | 'file' | 'stacks'>;

function fromReact(element: Element): Origin | undefined {
  const key = Object.keys(element).find((name) => name.startsWith('__reactFiber$'));
  if (!key) return undefined;
  const owners: Fiber[] = [];
  for (let fiber: Fiber | undefined = Reflect.get(element, key); fiber && owners.length < MAX_OWNERS; ) {
    owners.push(fiber);
    fiber = fiber._debugOwner;
  }
  // React 18 keeps the position; React 19 keeps a stack.
  const source = owners.find((fiber) => fiber._debugSource)?._debugSource;
  return {
    component: owners[1]?.type?.displayName ?? owners[1]?.type?.name ?? null,
    file: source ? { url: source.fileName, line: source.lineNumber, column: source.columnNumber ?? 1 } : null,
    stacks: owners.flatMap((fiber) => fiber._debugStack?.stack ?? []),
  };
}

function fromSvelte({ __svelte_meta: meta }: Marked): Origin | undefined {
  if (!meta?.loc) return undefined;
  const { file, line, column, char } = meta.loc;
  // Svelte 4, which also gives `char`, counts lines from 0.
  const place = { url: file, line: char === undefined ? line : line + 1, column: column + 1 };
  return { component: /([^/]+)\.svelte$/.exec(file)?.[1] ?? null, file: place, stacks: [] };
}

function fromVue({ __vueParentComponent: instance }: Marked): Origin | undefined {
  const { __file: url, __name, name } = instance?.type ?? {};
  return url ? { component: name ?? __name ?? null, file: { url, line: 0, column: 0 }, stacks: [] } : undefined;
}

function originOf(element: Element | null): Origin {
  if (!element) return { component: null, file: null, stacks: [] };
  return fromReact(element) ?? fromSvelte(element) ?? fromVue(element) ?? originOf(element.parentElement);
}

/** It may be sent to an agent, so what is typed in a field, or hidden in one, stays out. */
function htmlOf(element: Element): string {
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  for (const each of [copy, ...copy.querySelectorAll('input')])
    if (each.matches('input:not([type=submit], [type=button], [type=checkbox], [type=radio])'))
      each.removeAttribute('value');
  const { outerHTML } = copy;
  return outerHTML.length > MAX_HTML_CHARACTERS ? `${outerHTML.slice(0, MAX_HTML_CHARACTERS)}…` : outerHTML;
}

function describe(element: Element): ElementFacts {
  const computed = getComputedStyle(element);
  const styles = STYLES.map((name) => [name, computed.getPropertyValue(name).slice(0, 300)] as const);
  const classes = [...element.classList].slice(0, 2).map((name) => `.${name}`);
  const words = [...[...element.attributes].map(({ value }) => value), element.firstChild?.nodeValue ?? ''];
  return {
    url: location.href,
    tag: element.localName,
    label: [element.localName, element.id && `#${element.id}`, ...classes].join(''),
    selector: selectorOf(element),
    html: htmlOf(element),
    styles: Object.fromEntries(styles.filter(([, value]) => value && !UNREMARKABLE.test(value))),
    words: words.flatMap((text) => text.split(/\s+/).filter(Boolean)).slice(0, 50),
    ...originOf(element),
  };
}

// A pseudo-element is no node, but names the element that it belongs to.
const element =
  berthNode instanceof Element ? berthNode : (berthNode.parentElement ?? Reflect.get(berthNode, 'element'));
Object.assign(berthFacts, describe(element));
