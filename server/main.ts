import { rmSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { createFeatures } from './bootstrap.ts';
import { type Core, createCore } from './core/core.ts';
import { writeAtomic } from './core/index.ts';
import { Paths } from './core/paths.ts';
import { lockDataFolder } from './core/storage/lock.ts';
import type { CatalogueEntry } from './protocol/catalogue.ts';
import { INSTANCE_FILE, type Instance } from './protocol/instance.ts';
import { createHttpServer } from './transports/http.ts';
import { listen } from './transports/listen.ts';
import { builtPage, type PageServer } from './transports/page.ts';
import { listenOnSocket } from './transports/socket.ts';
import { createRouter } from './transports/trpc/router.ts';
import { createTrpcTransport } from './transports/trpc/transport.ts';

export interface ServeOptions {
  home: string;
  port?: number | undefined;
  /** The address to listen on. The default is loopback alone. */
  host?: string | undefined;
  /** Names to answer to, besides loopback's and those in the settings. */
  allowedHosts?: string[] | undefined;
  /** Stands in for the built page, as Next's development server does. */
  page?: PageServer;
  notify(message: string): void;
}

/** This file is built to `dist/server/main.js`. */
const INSTALL = fileURLToPath(new URL('../..', import.meta.url));
const LOOPBACK = '127.0.0.1';
const SHUTDOWN_LIMIT_MS = 15_000;

/** Starts the server, which then owns the process. Returns undefined when another has the data folder. */
export async function serve({
  home,
  port,
  host = LOOPBACK,
  allowedHosts = [],
  page,
  notify,
}: ServeOptions): Promise<Instance | undefined> {
  const paths = new Paths(home, INSTALL);
  const unlock = lockDataFolder(paths.home);
  if (!unlock) return undefined;
  const instanceFile = join(paths.home, INSTANCE_FILE);
  rmSync(instanceFile, { force: true });
  const core = await createCore(paths);
  takeOverProcess(core, () => {
    rmSync(instanceFile, { force: true });
    unlock();
  });
  try {
    const { tools, topics } = await createFeatures(core);
    core.registry.register(tools);
    const listedHosts = core.settings.define('server.allowedHosts', {
      title: 'Allowed host names',
      description: 'Names besides localhost under which Berth answers, as behind a reverse proxy.',
      schema: z.array(z.hostname()),
      default: [],
    });
    const reachableAt = ['0.0.0.0', '::'].includes(host) ? LOOPBACK : isIPv6(host) ? `[${host}]` : host;
    if (![LOOPBACK, 'localhost', '::1'].includes(host))
      notify(`Listening on ${host} with no encryption: whoever can watch that network can take your token.`);
    const server = createHttpServer(core, {
      page: page ?? builtPage(INSTALL),
      trpc: createTrpcTransport(core, createRouter(core, tools, topics)),
      allowedHosts: () => [reachableAt, ...allowedHosts, ...listedHosts.get()],
    });
    core.endpoints.url = `http://${reachableAt}:${await listen(server, { host, port, home: paths.home, notify })}`;
    await listenOnSocket(core, paths.socket);
    const { token } = core.tokens.lend(() => ({ kind: 'script', id: 'script', name: 'Script' }));
    const instance = { url: core.endpoints.url, token, socket: paths.socket, pid: process.pid };
    await writeAtomic(instanceFile, JSON.stringify(instance), 0o600);
    core.log.info({ url: instance.url, pid: instance.pid }, 'listening');
    core.ready.emit();
    return instance;
  } catch (error) {
    await core.shutDown();
    throw error;
  }
}

function takeOverProcess(core: Core, cleanUp: () => void): void {
  let isStopping = false;
  const stop = (signal: string): void => {
    if (isStopping) return;
    isStopping = true;
    core.log.info({ signal }, 'stopping');
    setTimeout(() => process.exit(1), SHUTDOWN_LIMIT_MS);
    void core.shutDown().then(() => {
      cleanUp();
      process.exit();
    });
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
  // The server holds the user's shells and unsaved work, so one feature's stray error must not end it.
  process.on('uncaughtException', (error) => core.log.error({ err: error }, 'uncaught error'));
}

/** Every tool, for the build to write down. `home` is a scratch folder. */
export async function readCatalogue(home: string): Promise<CatalogueEntry[]> {
  const core = await createCore(new Paths(home, INSTALL));
  core.registry.register((await createFeatures(core)).tools);
  await core.shutDown();
  return core.registry.catalogue();
}
