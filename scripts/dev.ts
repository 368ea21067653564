// Runs Berth as Next's custom server, with hot reload. `npm run dev` restarts it when the server's code changes.
import { createServer, type RequestListener } from 'node:http';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Connection } from '../cli/connection.ts';
import type * as Server from '../server/main.ts';
import { assets } from './build/assets.ts';
import { prisma } from './build/prisma.ts';
import { server } from './build/server.ts';
import { runStep } from './build/step.ts';

// Next's own types would make NODE_ENV a required part of every environment in the server.
const next: (options: object) => { prepare(): Promise<void>; getRequestHandler(): RequestListener } = createRequire(
  import.meta.url,
)('next');

for (const step of [prisma, server, assets]) await runStep(step);

// Next attaches its own upgrade listener to the server that it is given, which would bypass the gate.
const hotReload = createServer();
process.env.NEXT_TELEMETRY_DISABLED = '1';
const app = next({ dev: true, httpServer: hotReload });
const prepared = app.prepare();

const { serve }: typeof Server = await import(pathToFileURL(resolve('dist/server/main.js')).href);
const home = process.env.BERTH_HOME ?? resolve('.cache/dev-home');
const instance = await serve({
  home,
  notify: console.error,
  page: {
    scriptSources: "'unsafe-inline' 'unsafe-eval'",
    handle: (request, response) => void prepared.then(() => app.getRequestHandler()(request, response)),
    handleUpgrade: (...upgrade) => void hotReload.emit('upgrade', ...upgrade),
  },
});
if (!instance) throw new Error(`Berth is already running on ${home}.`);
const connection = await Connection.open(instance.socket);
console.log((await connection.call('login_create', {})).loginUrl);
connection.close();
