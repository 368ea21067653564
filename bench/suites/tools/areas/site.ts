import { type Stage, serve } from '../stage.ts';

const CONTROLS = `<title>Orders</title><script src="/app.js"></script><h1>Orders</h1>
<button onclick="out.textContent++">Count</button> <output id="out">0</output>
<input aria-label="Name"> <input aria-label="City"> <input type="checkbox" aria-label="Gift">
<select aria-label="Size"><option>Small<option>Large</select> <input type="file" aria-label="Receipt">
<button onclick="out.textContent = +confirm('Sure?')">Ask</button>
<button draggable="true">Card</button> <button ondragover="return false" ondrop="out.textContent++">Column</button>`;

/** A shop whose page usually has a table of 100 rows, logs 20 lines and makes 5 requests. Resolves to its origin. */
export function startSite({ many, size, code, paths }: Stage): Promise<string> {
  const rows = many(
    100,
    (row) => `<tr><td>Order ${row}<td>It left the warehouse on day ${row}.<td><a href="#${row}">Open ${row}</a>`,
  );
  const map = { version: 3, sources: [paths[0]], mappings: `AAAA${';AACA'.repeat(size(1000))}` };
  const script = `for (let line = 0; line < ${size(20)}; line++) console.log('Loaded order', line);
for (let call = 0; call < ${size(5)}; call++) fetch('/data?' + call).then((reply) => reply.text());
//# sourceMappingURL=/app.js.map`;
  const answers: Record<string, [type: string, body: string]> = {
    '/': ['text/html', `${CONTROLS}<table>${rows.join('')}</table>`],
    '/app.js': ['text/javascript', script],
    '/app.js.map': ['application/json', JSON.stringify(map)],
    '/data': ['text/plain', code(30)],
    '/file.bin': ['application/octet-stream', code(3000)],
    '/search': [
      'application/json',
      JSON.stringify({
        results: many(2, (hit) => ({ url: `https://example.com/${hit}`, title: 'Hit', content: 'Text' })),
      }),
    ],
  };
  return serve(({ url = '' }, response) => {
    const [type, body] = answers[url.replace(/\?.*/, '')] ?? [];
    if (type) response.setHeader('content-type', type).end(body);
    else if (url.startsWith('/private')) response.writeHead(401, { 'www-authenticate': 'Basic realm="Shop"' }).end();
    else response.writeHead(404).end();
  });
}
