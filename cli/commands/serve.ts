import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import type * as Server from '../../server/main.ts';
import type { Connection } from '../connection.ts';
import { dataFolder, readInstance } from '../home.ts';
import { connectOrStart, connectWhenUp, withServer } from '../server.ts';
import { parseNumber } from '../tool-commands.ts';

interface ServeFlags {
  port?: number;
  json?: boolean;
  open?: boolean;
}

async function loginUrlFor(connection: Connection, path: string | undefined): Promise<string> {
  const opened = path === undefined ? undefined : await connection.call('project_open', { path: resolve(path) });
  return (await connection.call('login_create', { spaceId: opened?.spaceId })).loginUrl;
}

/** Opens the user's browser where there is a screen to open it on. */
async function openInBrowser(url: string): Promise<void> {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME, SSH_CONNECTION } = process.env;
  const hasScreen = process.platform === 'linux' ? DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME : !SSH_CONNECTION;
  if (!hasScreen) return;
  const { default: open } = await import('open');
  await open(url).catch(() => console.error('No browser could be opened. Open the link yourself.'));
}

async function serve(path: string | undefined, { port, json, open }: ServeFlags): Promise<void> {
  const server: typeof Server = await import(pathToFileURL(join(__dirname, 'server', 'main.js')).href);
  const started = await server.serve({ home: dataFolder(), port, notify: console.error });
  const loginUrl = await withServer((connection) => loginUrlFor(connection, path), connectWhenUp);
  const { url, token, socket, pid } = started ?? readInstance() ?? {};
  if (!started) console.error(`Berth is already running on ${dataFolder()} (pid ${pid}).`);
  console.log(
    json
      ? JSON.stringify({ url, loginUrl, token, socket, pid })
      : `Berth is ready. This link signs you in:\n\n  ${loginUrl}\n`,
  );
  if (open) await openInBrowser(loginUrl);
}

export function addServeCommands(program: Command): void {
  program
    .command('serve [path]')
    .description('Run the server in the foreground, and open a folder in it')
    .option('--port <number>', "0 picks a free one (default: the data folder's own)", parseNumber)
    .option('--open', 'open the workbench in your browser')
    .option('--json', 'print one line of JSON when ready')
    .action(serve);

  program
    .command('open [path]')
    .description('Open a folder in your browser, starting the server in the background if need be')
    .action(async (path: string | undefined) => {
      const loginUrl = await withServer((connection) => loginUrlFor(connection, path ?? '.'), connectOrStart);
      console.log(loginUrl);
      await openInBrowser(loginUrl);
    });

  program
    .command('url')
    .description('Print a fresh link that signs a browser in')
    .action(async () => console.log(await withServer((connection) => loginUrlFor(connection, undefined))));
}
