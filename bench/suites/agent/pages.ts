import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import mime from 'mime';
import { listenOnLoopback, pythonDocsFolder } from '../../lib/index.ts';

export const PAGES = { form: '/form', table: '/table', docs: '/library/stdtypes.html' };

const html = (body: string): string =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Bench</title><link rel="icon" href="data:,"><body>${body}</body></html>`;

/** The same button is on each page, so that a click can be compared and its effect checked. */
const PROBE = `<div style="position:relative;z-index:9999;margin:60px 0 0 400px">
<button onclick="this.nextElementSibling.textContent='count-'+(window.n=(window.n||0)+1)">Bump</button><p>count-0</p>
<input aria-label="Probe"></div>`;

const FORM = html(`<h1>Sign up</h1>${PROBE}
<form onsubmit="event.preventDefault();result.textContent='saved:'+[...new FormData(this).values()].join('|')+'|'+todos.children.length">
${['Name', 'Email', 'City', 'Notes'].map((name) => `<p><input aria-label="${name}" name="${name}"></p>`).join('')}
<p><input type="checkbox" aria-label="Agree" name="Agree"></p>
<p><input aria-label="Todo" id="todo">
<button type="button" onclick="todos.appendChild(document.createElement('li')).textContent=todo.value;todo.value=''">Add</button></p>
<ul id="todos"></ul><p><input type="checkbox" aria-label="News" name="News"></p><button>Submit</button></form><p id="result"></p>`);

const ROWS = Array.from(
  { length: 1000 },
  (_, row) =>
    `<tr><td>${row}</td><td>Customer ${row}</td><td>user${row}@example.test</td><td>${(row * 37) % 1000}.00</td><td><button>Edit ${row}</button></td></tr>`,
);
const TABLE = html(
  `<h1>Orders</h1>${PROBE}<table><tr><th>Id<th>Customer<th>Mail<th>Total<th>Action</tr>${ROWS.join('')}</table>`,
);

/** Serves the pages, and resolves to their origin. */
export async function servePages(): Promise<string> {
  const docs = pythonDocsFolder();
  const long = (await readFile(join(docs, PAGES.docs), 'utf8')).replace(/<body[^>]*>/, (tag) => tag + PROBE);
  const pages = new Map([
    [PAGES.form, FORM],
    [PAGES.table, TABLE],
    [PAGES.docs, long],
  ]);
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '', 'http://localhost');
    const body = pages.get(pathname) ?? (await readFile(join(docs, pathname)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { 'content-type': mime.getType(pathname) ?? 'text/html' }).end(body);
  });
  return `http://127.0.0.1:${await listenOnLoopback(server)}`;
}
