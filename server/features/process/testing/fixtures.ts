import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../../testing/index.ts';

/** A web server on a free port. Its first argument is the address to bind, and `quiet` keeps it from saying so. */
export const SERVER = `
const server = require('node:http').createServer((request, response) => {
  if (request.url === '/crash') { console.error('the disk is on fire'); process.exit(3); }
  console.log('served ' + request.url);
  response.setHeader('content-type', 'text/html');
  response.end('<title>Demo</title><h1>hello ' + (process.env.GREETING ?? '') + '</h1>');
});
server.listen(0, process.argv[2] ?? '127.0.0.1', () => {
  if (process.argv[3] !== 'quiet') console.log('\\x1b[32mLocal:\\x1b[0m http://127.0.0.1:\\x1b[1m' + server.address().port + '\\x1b[22m/');
});`;

export const APP = {
  'package.json': JSON.stringify({ name: 'demo', scripts: { dev: 'node server.js', greet: 'echo greetings' } }),
  'server.js': SERVER,
};

/** A zombie, which a container's first process may never collect, counts as gone. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc/self') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Starts a child, one that ignores SIGTERM, and a daemon with no parent or session of the tree's. Each notes its pid. */
export const FAMILY = {
  'family.sh': `
sleep 600 & echo $! >> pids
sh -c 'trap "" TERM HUP; echo $$ >> pids; exec sleep 600' &
node -e 'const child = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" }); child.unref(); console.log(String(child.pid))' >> pids
echo $$ >> pids
wait`,
};

export function familyPids(folder: string, families = 1): Promise<number[]> {
  return until(() => {
    const pids = readFileSync(join(folder, 'pids'), 'utf8').trim().split('\n').map(Number);
    return pids.length === 4 * families ? pids : undefined;
  });
}
