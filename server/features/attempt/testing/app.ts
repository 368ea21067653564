import type { Heard, Reply } from '../../model/testing/index.ts';

const SERVER = `const fs = require('fs');
require('http').createServer((request, response) => {
  const word = fs.readFileSync('word.txt', 'utf8').trim();
  if (request.url === '/login') response.setHeader('set-cookie', 'who=' + word);
  response.setHeader('content-type', 'text/html');
  response.end('<h1>' + word + '</h1><p>' + require('greeting') + ', cookie ' + request.headers.cookie + '</p>');
}).listen(process.env.PORT, '127.0.0.1', () => console.log('http://127.0.0.1:' + process.env.PORT));`;

/** An app that shows `word.txt` and its cookie, with one installed package and a test that only "red" passes. */
export const APP = {
  '.gitignore': 'node_modules\n*.db\n',
  'package.json': JSON.stringify({
    scripts: { dev: 'node server.js', test: 'grep red word.txt' },
    dependencies: { greeting: '1.0.0' },
  }),
  'node_modules/greeting/index.js': "module.exports = 'Hello'",
  'server.js': SERVER,
  'word.txt': 'plain\n',
};

/** Each model writes its own name into `word.txt`. */
export function writeOwnName({ body }: Heard): Reply {
  if (body.messages.at(-1)?.role === 'tool') return { text: 'Done.', inputTokens: 1000 };
  return {
    calls: [['workspace_edit_file', { path: 'word.txt', edits: [{ oldText: 'plain', newText: body.model }] }]],
    inputTokens: 1000,
  };
}
