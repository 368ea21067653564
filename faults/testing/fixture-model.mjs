// A model server in a process of its own, on the port that it is given. Asked to wait, it never ends its reply.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const frame = (delta, finish) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: finish }] })}\n\n`;

const server = createServer(async (request, response) => {
  if (request.url.endsWith('/models')) return response.setHeader('content-type', 'application/json').end('{"data":[]}');
  const { messages } = JSON.parse(await text(request));
  response.setHeader('content-type', 'text/event-stream').write(frame({ content: 'Hello' }));
  if (!JSON.stringify(messages.at(-1)).includes('Please wait')) response.end(`${frame({}, 'stop')}data: [DONE]\n\n`);
});
server.listen(Number(process.argv[2]), '127.0.0.1', () => console.log(String(server.address().port)));
