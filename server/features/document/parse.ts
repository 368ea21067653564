import type { Blockquote, Nodes, Parents, Root, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';

const FRONT_MATTER = /^---\r?\n[\w-]+:.*?\n---(\r?\n|$)/s;
const ALERT = /^\[!(note|tip|important|warning|caution)\](\r?\n|$)/i;
const HOLDS_BLOCKS = new Set(['root', 'blockquote', 'listItem', 'footnoteDefinition']);

export function* walk(node: Nodes): Generator<Nodes> {
  yield node;
  if ('children' in node) for (const child of node.children) yield* walk(child);
}

export function textOf(node: Nodes): string {
  return [...walk(node)].map((each) => ('value' in each ? each.value : '')).join('');
}

/** Replaces each node of the tree with those that `change` gives. */
export function rewrite(parent: Parents, change: (node: RootContent, parent: Parents) => RootContent[]): void {
  parent.children = parent.children.flatMap((child) => change(child, parent)) as typeof parent.children;
  for (const child of parent.children) if ('children' in child) rewrite(child, change);
}

function withoutHtml(value: string, parent: Parents): RootContent[] {
  if (value.startsWith('<!--') && value.trimEnd().endsWith('-->')) return [];
  if (HOLDS_BLOCKS.has(parent.type)) return [{ type: 'paragraph', children: [{ type: 'text', value }] }];
  return [/^<br ?\/?>$/i.test(value) ? { type: 'break' } : { type: 'text', value }];
}

/** A quote that starts with a mark such as `[!NOTE]` gets that word as its heading. */
function headAlert(quote: Blockquote): void {
  const [first] = quote.children;
  const text = first?.type === 'paragraph' ? first.children[0] : undefined;
  const [mark, word] = (text?.type === 'text' && ALERT.exec(text.value)) || [];
  if (first?.type !== 'paragraph' || text?.type !== 'text' || !mark || !word) return;
  text.value = text.value.slice(mark.length);
  const value = word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
  first.children.unshift({ type: 'strong', children: [{ type: 'text', value }] }, { type: 'break' });
}

/** GitHub's Markdown, with references resolved, HTML as plain text, and only links that work outside the project. */
export function parse(markdown: string): Root {
  const body = markdown.replace(/^\uFEFF/, '').replace(FRONT_MATTER, '');
  const root = fromMarkdown(body, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
  const addresses = new Map(
    [...walk(root)]
      .flatMap((node) => (node.type === 'definition' ? [[node.identifier, node.url] as const] : []))
      .reverse(),
  );
  const simplify = (node: RootContent, parent: Parents): RootContent[] => {
    if (node.type === 'html') return withoutHtml(node.value, parent);
    if (node.type === 'blockquote') headAlert(node);
    if (node.type === 'imageReference')
      return [{ type: 'image', url: addresses.get(node.identifier) ?? '', alt: node.alt }];
    if (node.type !== 'link' && node.type !== 'linkReference') return [node];
    const url = node.type === 'link' ? node.url : (addresses.get(node.identifier) ?? '');
    if (/^(https?|mailto):/i.test(url)) return [{ type: 'link', url, children: node.children }];
    return node.children.flatMap((child) => simplify(child, parent));
  };
  rewrite(root, simplify);
  return root;
}
