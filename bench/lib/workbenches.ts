import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { Connection } from '../../cli/connection.ts';
import type { Instance } from '../../server/protocol/instance.ts';
import { CHROMIUM } from './chromium.ts';
import { freePort } from './network.ts';
import { codeServerFolder } from './peers.ts';
import { processTree } from './processes.ts';
import { defer, scratchFolder } from './scratch.ts';

export const BIN = resolve('dist/berth.cjs');

/** A running IDE with a folder open. */
export interface Workbench {
  pid: number;
  /** An address that opens the folder, signed in. */
  link(): Promise<string>;
  /** Selects the file tree. */
  tree: string;
  stop(): Promise<void>;
}

export interface BenchBerth extends Workbench, Instance {
  env: NodeJS.ProcessEnv;
  home: string;
  projectId: string;
  spaceId: string;
  call: Connection['call'];
}

export async function startBerth(
  folder: string,
  home: string = scratchFolder(),
  more: NodeJS.ProcessEnv = {},
): Promise<BenchBerth> {
  const env = {
    PATH: process.env.PATH,
    HOME: scratchFolder(),
    SHELL: '/bin/bash',
    BERTH_HOME: home,
    BERTH_KEY_STORE: 'file',
    OLLAMA_HOST: '',
    BERTH_CHROMIUM: CHROMIUM,
    ...more,
  };
  const child = spawn(process.execPath, [BIN, 'serve', folder, '--port', '0', '--json'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const stop = async (): Promise<void> => {
    child.kill();
    await exited;
  };
  defer(stop);
  const [line] = await once(createInterface({ input: child.stdout }), 'line');
  const instance: Instance = JSON.parse(line);
  const connection = await Connection.open(instance.socket);
  const { projectId, spaceId } = await connection.call('project_open', { path: folder });
  const link = async (): Promise<string> => (await connection.call('login_create', { spaceId })).loginUrl;
  return {
    ...instance,
    env,
    home,
    projectId,
    spaceId,
    link,
    stop,
    tree: '[role="tree"]',
    call: connection.call.bind(connection),
  };
}

const CODE_SERVER_SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'chat.disableAIFeatures': true,
  // The DOM renderer, so that the screen can be read.
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.localEchoEnabled': 'off',
};

export async function startCodeServer(folder: string): Promise<Workbench> {
  const prefix = codeServerFolder();
  const home = scratchFolder([['data/User/settings.json', JSON.stringify(CODE_SERVER_SETTINGS)]]);
  const port = await freePort();
  const args = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    ...`--bind-addr 127.0.0.1:${port} --auth none --disable-telemetry --disable-update-check --disable-workspace-trust --disable-proxy`.split(
      ' ',
    ),
    ...['--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')],
  ];
  const env = { PATH: process.env.PATH, HOME: home, SHELL: '/bin/bash', EXTENSIONS_GALLERY: '{}' };
  const child = spawn(join(prefix, 'bin/node'), args, { stdio: 'ignore', env });
  const { pid } = child;
  if (pid === undefined) throw new Error(`code-server did not start from ${prefix}.`);
  const exited = once(child, 'exit');
  const stop = async (): Promise<void> => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    spawn('kill', ['-KILL', ...processTree(pid).map(String)], { stdio: 'ignore' });
    await exited;
  };
  defer(stop);
  const url = `http://127.0.0.1:${port}/?folder=${encodeURIComponent(folder)}`;
  while ((await fetch(url).catch(() => undefined))?.status !== 200) {
    if (child.exitCode !== null) throw new Error('code-server exited.');
    await delay(10);
  }
  return { pid, link: async () => url, stop, tree: '.explorer-folders-view' };
}
