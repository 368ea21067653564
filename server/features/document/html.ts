import { toHtml } from 'hast-util-to-html';
import type { Root, Table } from 'mdast';
import { toHast } from 'mdast-util-to-hast';
import mime from 'mime';
import { columnShares } from './columns.ts';
import type { Job, Picture } from './job.ts';
import { walk } from './parse.ts';

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const STYLE = `
body { margin: 0; font: 10.5pt/1.55 system-ui, sans-serif; color: #1c1f24; overflow-wrap: break-word }
h1, h2, h3, h4, h5, h6 { margin: 1.4em 0 .5em; line-height: 1.25; break-after: avoid }
body > :first-child { margin-top: 0 }
a { color: #1d4ed8 }
code { font: 9pt/1.45 ui-monospace, Menlo, Consolas, monospace; background: #f3f4f6; padding: 0 2pt }
pre { padding: 8pt 10pt; border-radius: 4pt; background: #f3f4f6; white-space: pre-wrap; overflow-wrap: anywhere }
pre code { padding: 0 }
blockquote { margin: 1em 0; padding-left: 10pt; border-left: 2pt solid #d1d5db; color: #4b5563 }
table { margin: 1em 0; border-collapse: collapse }
th, td { padding: 3pt 6pt; font-size: 9.5pt; border: .5pt solid #d1d5db; overflow-wrap: anywhere }
th { background: #f3f4f6 }
th:not([align]) { text-align: left }
tr, img { break-inside: avoid }
img { max-width: 100%; max-height: 9in }
hr { border: 0; border-top: .5pt solid #d1d5db }
.task-list-item { list-style: none }
.footnotes { margin-top: 2em; border-top: .5pt solid #d1d5db; font-size: 9pt }
.sr-only, [data-footnote-backref] { display: none }`;

/** Left to itself, a browser would break the words of short columns to make room for a long one. */
function shareWidth(table: Table): void {
  const { shares, fillsPage } = columnShares(table);
  if (!fillsPage) return;
  table.data = { hProperties: { style: 'width: 100%; table-layout: fixed' } };
  for (const [index, cell] of table.children[0]?.children.entries() ?? [])
    cell.data = { hProperties: { style: `width: ${((shares[index] ?? 0) * 100).toFixed(1)}%` } };
}

/** A page for printing that loads and runs nothing. */
export function toPage(root: Root, pictures: Map<string, Picture>, title: string, paper: Job['paper']): string {
  for (const node of walk(root)) {
    if (node.type === 'table') shareWidth(node);
    if (node.type !== 'image') continue;
    const { type = '', data = [] } = pictures.get(node.url) ?? {};
    node.data = { hProperties: { src: `data:${mime.getType(type)};base64,${Buffer.from(data).toString('base64')}` } };
  }
  return `<!doctype html><meta charset="utf-8"><meta http-equiv="content-security-policy" content="${POLICY}">
<title>${toHtml({ type: 'text', value: title })}</title>
<style>@page { size: ${paper}; margin: 20mm; @bottom-center { content: counter(page); font: 8pt system-ui; color: #6b7280 } }${STYLE}</style>
${toHtml(toHast(root))}`;
}
