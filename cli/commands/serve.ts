import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import type * as Server from '../../server/main.ts';
import { contentOf } from '../../server/protocol/result.ts';
import { dataFolder, readInstance } from '../home.ts';
import { recordInstance } from '../instances.ts';
import { linkTo, openInBrowser, openProjectOf, parseTarget } from '../launch.ts';
import { callHere } from '../run-tool.ts';
import { connectOrStart, connectWhenUp, withServer } from '../server.ts';
import { parseNumber } from '../tool-commands.ts';

interface ServeFlags {
  port?: number;
  host?: string;
  allowHost?: string[];
  browserUrl?: string;
  json?: boolean;
  open?: boolean;
}

async function serve(
  path: string | undefined,
  { port, host, allowHost, browserUrl, json, open }: ServeFlags,
): Promise<void> {
  if (browserUrl) process.env.BERTH_BROWSER_URL = browserUrl;
  const home = dataFolder();
  const server: typeof Server = await import(pathToFileURL(join(__dirname, 'server', 'main.js')).href);
  const started = await server.serve({ home, port, host, allowedHosts: allowHost, notify: console.error });
  if (started) recordInstance(home);
  const loginUrl = await withServer((connection) => linkTo(connection, path), connectWhenUp);
  const { url, token, socket, pid } = started ?? readInstance() ?? {};
  if (!started) console.error(`Berth is already running on ${home} (pid ${pid}).`);
  console.log(
    json
      ? JSON.stringify({ url, loginUrl, token, socket, pid })
      : `Berth is ready. This link signs you in:\n\n  ${loginUrl}\n`,
  );
  if (open) await openInBrowser(loginUrl);
}

async function open(path: string | undefined, { open: inBrowser, json }: ServeFlags): Promise<void> {
  const loginUrl = await withServer((connection) => linkTo(connection, path ?? '.'), connectOrStart);
  console.log(json ? JSON.stringify({ ok: true, content: { loginUrl } }) : loginUrl);
  if (inBrowser) await openInBrowser(loginUrl);
}

function edit(file: string, { wait = false }: { wait?: boolean }): Promise<void> {
  return withServer(async (connection) => {
    const target = parseTarget(file);
    const { projectId, spaceId } = await openProjectOf(connection, target.path);
    if (wait) {
      const { loginUrl } = await connection.call('login_create', { spaceId });
      console.error(`Waiting for you to close ${file} in Berth: ${loginUrl}`);
    }
    contentOf(await callHere(connection, 'workspace_show_file', { projectId, ...target, wait }));
  }, connectOrStart);
}

export function addServeCommands(program: Command): void {
  program
    .command('open [path]')
    .description('Open a folder or file:line in your browser, starting the server in the background if need be')
    .option('--no-open', 'only print the link')
    .option('--json', 'print the link as JSON')
    .action(open);

  program
    .command('edit <file>')
    .description('Show a file in the editor')
    .option('-w, --wait', 'return when its tab is closed, to serve as $EDITOR')
    .action(edit);

  program
    .command('serve [path]')
    .description('Run the server in the foreground, and open a folder in it')
    .option('--port <number>', "0 picks a free one (default: the data folder's own)", parseNumber)
    .option('--host <address>', 'listen on this address, not on 127.0.0.1 alone')
    .option(
      '--allow-host <name>',
      'also answer to this host name (repeat it for more)',
      (name, names: string[] = []) => [...names, name],
    )
    .option('--browser-url <url>', 'drive the Chromium at this CDP address')
    .option('--open', 'open the workbench in your browser')
    .option('--json', 'print one line of JSON when ready')
    .action(serve);

  program
    .command('url')
    .description('Print a fresh link that signs a browser in')
    .action(async () => console.log(await withServer((connection) => linkTo(connection, undefined))));
}
