/** The reader view: a page's main content as Markdown. It is loaded into the driver's world on first use. */
import './no-parser.ts';
import TurndownService from 'turndown';
import { squeeze } from './text.ts';
import { forEachChild, isShown, parentOf, shownText } from './tree.ts';

const LEFT_OUT = 'script,style,noscript,template,svg,canvas,iframe,input,select,textarea,[aria-hidden=true]';
const FURNITURE = 'nav,[role=navigation],[role=search],body>header,body>footer,[role=banner],[role=contentinfo]';
const MAX_DEPTH = 300;
/** In a copy of a code block, the edge of an element that is drawn on a line of its own. */
const EDGE = '\uFFFF';
/** Keeps a line that holds only a `br` from counting as no line. */
const FILLER = '\uFFFE';

/** The page's one `main` or `article`, unless it holds only a little of the text. */
function mainContent(): Element {
  const body = document.body ?? document.documentElement;
  for (const selector of ['main,[role=main]', 'article']) {
    const [only, ...others] = [...document.querySelectorAll<HTMLElement>(selector)].filter(isShown);
    if (only && others.length === 0 && shownText(only).length * 4 > shownText(body).length) return only;
  }
  return body;
}

/** Highlighters often give each line an element, and no line break. */
function isOwnLine(element: Element): boolean {
  const { display, float, position } = getComputedStyle(element);
  const around = getComputedStyle(parentOf(element) ?? element);
  const isBeside =
    float !== 'none' || position === 'absolute' || (/flex/.test(around.display) && around.flexDirection === 'row');
  return /^(block|flex|grid|list-item|table-row)$/.test(display) && !isBeside;
}

function codeOf(copied: string): string {
  return copied
    .replace(/(^|\n)\uFFFF+|\uFFFF+(?=\n)/g, '$1')
    .replace(/\uFFFF+/g, '\n')
    .replaceAll(FILLER, '')
    .trimEnd();
}

/** Copies what is visible into a document that loads and runs nothing. */
function copyVisible(node: Node, into: Element, depth: number, isInCode = false): void {
  if (node instanceof Text) into.append(node.data);
  if (!(node instanceof Element) || node.matches(`${LEFT_OUT},${FURNITURE}`) || depth > MAX_DEPTH) return;
  if (!isShown(node) && getComputedStyle(node).display !== 'contents') return;
  const copy = into.appendChild(
    into.ownerDocument.createElement(/^[a-z\d]+$/.test(node.localName) ? node.localName : 'span'),
  );
  for (const name of ['alt', 'start', 'class']) copy.setAttribute(name, node.getAttribute(name) ?? '');
  if (
    node instanceof HTMLAnchorElement &&
    /^(https?|mailto):/.test(node.href) &&
    !node.getAttribute('href')?.startsWith('#')
  ) {
    copy.setAttribute('href', node.href);
  }
  if (node instanceof HTMLImageElement && node.alt && node.src.startsWith('http')) copy.setAttribute('src', node.src);
  forEachChild(node, (child) => copyVisible(child, copy, depth + 1, isInCode || node.localName === 'pre'));
  if (isInCode && node.localName === 'br') copy.replaceWith(`${FILLER}\n`);
  else if (isInCode && isOwnLine(node)) {
    copy.before(EDGE);
    copy.after(EDGE);
  }
}

const turndown = new TurndownService({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' })
  .addRule('code', {
    filter: 'pre',
    replacement: (_content, { textContent }) => {
      const code = codeOf(textContent ?? '');
      const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
      return `\n\n${fence}\n${code}\n${fence}\n\n`;
    },
  })
  .addRule('cell', { filter: ['td', 'th'], replacement: (content) => ` ${squeeze(content).replaceAll('|', '\\|')} |` })
  .addRule('rows', { filter: ['thead', 'tbody', 'tfoot'], replacement: (content) => content })
  .addRule('row', {
    filter: 'tr',
    replacement: (content, row) => {
      const isFirst = row.closest('table')?.querySelector('tr') === row;
      return `|${content}\n${isFirst ? `|${' --- |'.repeat(row.children.length)}\n` : ''}`;
    },
  });

Object.assign(globalThis, {
  readAsMarkdown: (): string => {
    const { body } = document.implementation.createHTMLDocument();
    copyVisible(mainContent(), body, 0);
    return turndown.turndown(body);
  },
});
