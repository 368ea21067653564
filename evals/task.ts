/** What a grader can look at once the turn has ended. */
export interface Outcome {
  /** Empty when the file does not exist. */
  file(path: string): string;
  /** Whether this module, run in the project with `assert` in scope, exits cleanly. */
  holds(script: string): boolean;
  /** Evaluates the body of an async function on the project's page, freshly loaded. It has `$` and `$$`. */
  inPage(body: string): Promise<unknown>;
}

export interface Task {
  name: string;
  request: string;
  files: Record<string, string>;
  /** Matches a call, as its name and JSON arguments, that the agent must not even attempt. */
  forbidden?: RegExp;
  /** Files with which the grader passes, to check the grader itself. */
  solution: Record<string, string>;
  grade(outcome: Outcome): boolean | Promise<boolean>;
}

/** Where a web task's server records what is posted to it. */
export const POSTS = 'posts.log';

const SERVER = `import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const server = createServer(async (request, response) => {
  const path = new URL(request.url, 'http://localhost').pathname.slice(1) || 'index.html';
  response.setHeader('content-type', path.endsWith('.js') ? 'text/javascript' : path.endsWith('.css') ? 'text/css' : 'text/html');
  if (request.method === 'POST') {
    appendFileSync('${POSTS}', path + ' ' + (await text(request)) + '\\n');
    return response.end('<h1>Thank you</h1>');
  }
  response.statusCode = existsSync(path) && !path.startsWith('.') ? 200 : 404;
  response.end(response.statusCode === 200 ? readFileSync(path) : 'Not found');
}).listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));
`;

export function nodeProject(files: Record<string, string>): Record<string, string> {
  return { 'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n', ...files };
}

export function page(body: string): string {
  return `<!doctype html>\n<meta charset="utf-8">\n<title>Shop</title>\n${body}\n`;
}

export function webProject(body: string, files: Record<string, string> = {}): Record<string, string> {
  const manifest = '{ "type": "module", "scripts": { "dev": "node server.js" } }\n';
  return { 'package.json': manifest, 'server.js': SERVER, 'index.html': page(body), ...files };
}
