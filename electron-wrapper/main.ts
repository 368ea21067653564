import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { app, dialog } from 'electron';
import { messageOf } from '../server/protocol/result.ts';
import { bundled } from './layout.ts';
import { environmentFor, Server } from './server.ts';
import { installMenu } from './shell/menu.ts';
import { electronViews } from './shell/partitions.ts';
import { Stage } from './shell/stage.ts';
import { Workbench } from './shell/workbench.ts';

const home = resolve(process.env.BERTH_HOME || join(homedir(), '.berth'));
const stage = new Stage();

function report(error: unknown): void {
  dialog.showErrorBox('Berth', messageOf(error));
}

function current(): Workbench | undefined {
  const all = [...stage.workbenches];
  return all.find(({ window }) => window.isFocused()) ?? all.at(-1);
}

async function findServer(): Promise<Server> {
  // From a checkout, `npm run desktop` names the Node that built the native modules.
  const { node, cli } = app.isPackaged
    ? bundled(process.resourcesPath)
    : { node: process.env.BERTH_NODE ?? 'node', cli: resolve(__dirname, '../../../dist/berth.cjs') };
  return new Server(node, cli, await environmentFor(node, { ...process.env, BERTH_HOME: home }));
}

async function start(path: string | undefined): Promise<Server> {
  const [server] = await Promise.all([findServer(), app.whenReady()]);
  const newWindow = async (): Promise<void> => new Workbench(stage).load(await server.link());
  installMenu({
    current,
    newWindow: () => newWindow().catch(report),
    installCommand: () => server.run('setup').then((message) => dialog.showMessageBox({ message }), report),
    stopServer: () => server.run('app', 'stop').then(() => app.quit(), report),
  });
  const workbench = new Workbench(stage);
  const link = await server.link(path);
  const followPort = (url: string): void => {
    for (const each of stage.workbenches)
      if (each.origin !== new URL(url).origin)
        server
          .link()
          .then((next) => each.load(next))
          .catch(report);
  };
  await server.host((folder) => electronViews(stage, folder), followPort);
  // The stream ends before any view does: to the server, a view that ends is a tab that closed itself.
  app.once('before-quit', (event) => {
    event.preventDefault();
    void server.leave().finally(() => app.quit());
  });
  if (stage.workbenches.has(workbench)) await workbench.load(link);
  return server;
}

async function show(server: Server, path: string | undefined): Promise<void> {
  const spaceId = path && new URLSearchParams(new URL(await server.link(path)).hash.slice(1)).get('space');
  const workbench = current();
  if (spaceId) workbench?.tell({ type: 'space', spaceId });
  if (workbench?.window.isMinimized()) workbench.window.restore();
  workbench?.window.focus();
}

// The lock on one instance is in this folder, so each data folder has its own.
mkdirSync(join(home, 'desktop'), { recursive: true, mode: 0o700 });
app.setPath('userData', join(home, 'desktop'));
// Sign-in pages turn away a browser that calls itself Electron.
app.userAgentFallback = app.userAgentFallback.replace(/ (berth|Electron)\S*/gi, '');

const [typed] = process.argv.filter((word) => !word.startsWith('-')).slice(app.isPackaged ? 1 : 2);
const path = typed && resolve(typed);
if (app.requestSingleInstanceLock({ path })) {
  const started = start(path);
  const open = (asked: string | undefined): void => void started.then((server) => show(server, asked)).catch(report);
  started.catch((error: unknown) => {
    report(error);
    app.exit(1);
  });
  app.on('second-instance', (_event, _words, _folder, data) => open((data as { path?: string }).path));
  app.on('open-file', (event, file) => {
    event.preventDefault();
    open(file);
  });
  app.on('window-all-closed', () => app.quit());
} else app.quit();
