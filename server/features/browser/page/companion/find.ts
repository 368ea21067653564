import { report } from './report.ts';

const MAX_MATCHES = 5000;
const STYLE = `
  ::highlight(berth-found) { background: #ffe866; color: #000 }
  ::highlight(berth-current) { background: #ff9632; color: #000 }`;

const styled = new Map<Document | ShadowRoot, CSSStyleSheet>();
let query = '';
let index = 0;

interface Run {
  node: Text;
  start: number;
}

/** The visible text of a document, its open shadow roots and its same-origin frames, with a break between blocks. */
function readText(): { text: string; runs: Run[] } {
  const runs: Run[] = [];
  let text = '';
  const visit = (node: Node): void => {
    if (node.nodeType === Node.TEXT_NODE) {
      runs.push({ node: node as Text, start: text.length });
      text += (node as Text).data.replace(/\s/g, ' ');
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    const element = node as HTMLIFrameElement;
    const { display } = getComputedStyle(element);
    if (display !== 'contents' && !element.checkVisibility({ visibilityProperty: true })) return;
    const edge = /^(inline|contents)$/.test(display) && element.localName !== 'br' ? '' : '\n';
    text += edge;
    const inner = element.contentDocument?.body;
    for (const child of [...(element.shadowRoot?.childNodes ?? []), ...(inner ? [inner] : element.childNodes)])
      visit(child);
    text += edge;
  };
  if (document.body) visit(document.body);
  return { text, runs };
}

function search(): Range[] {
  const { text, runs } = readText();
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, ' +'), 'giu');
  const ranges: Range[] = [];
  let at = 0;
  const runAt = (offset: number): Run => {
    while ((runs[at + 1]?.start ?? Number.POSITIVE_INFINITY) <= offset) at++;
    return runs[at] as Run;
  };
  for (const match of text.matchAll(pattern)) {
    const end = match.index + match[0].length;
    const [first, last] = [runAt(match.index), runAt(end - 1)];
    const range = first.node.ownerDocument.createRange();
    range.setStart(first.node, match.index - first.start);
    range.setEnd(last.node, end - last.start);
    if (ranges.push(range) >= MAX_MATCHES) break;
  }
  return ranges;
}

function windowOf(node: Node): typeof globalThis {
  return (node.ownerDocument ?? (node as Document)).defaultView as unknown as typeof globalThis;
}

function clear(): void {
  for (const [root, sheet] of styled) {
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
    for (const name of ['berth-found', 'berth-current']) windowOf(root)?.CSS.highlights.delete(name);
  }
  styled.clear();
}

function highlight(name: string, range: Range): void {
  const root = range.startContainer.getRootNode() as Document | ShadowRoot;
  const { CSS, CSSStyleSheet, Highlight } = windowOf(root);
  if (!styled.has(root)) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    styled.set(root, sheet);
    root.adoptedStyleSheets.push(sheet);
  }
  if (!CSS.highlights.has(name)) CSS.highlights.set(name, new Highlight());
  CSS.highlights.get(name)?.add(range);
}

function reveal(range: Range): void {
  range.startContainer.parentElement?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { top, bottom } = range.getBoundingClientRect();
  const view = windowOf(range.startContainer);
  if (top < view.innerHeight * 0.1 || bottom > view.innerHeight * 0.9)
    view.scrollBy({ top: top - view.innerHeight / 2, behavior: 'instant' });
}

/** Marks every match and goes to one. Empty text clears the marks. */
export function find({ text, step }: { text: string; step: number }): void {
  if (window !== top) return;
  clear();
  index = text === query ? index + step : 0;
  query = text;
  const ranges = text.trim() ? search() : [];
  index = (index + ranges.length) % ranges.length || 0;
  for (const range of ranges) highlight('berth-found', range);
  const current = ranges[index];
  if (current) {
    highlight('berth-current', current);
    reveal(current);
  }
  report({ type: 'found', index, count: ranges.length });
}
