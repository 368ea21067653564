import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ToolError } from '../../server/protocol/result.ts';
import { openInBrowser } from '../launch.ts';
import { localPortFor } from './local-port.ts';
import { ATTACHED, remoteLine, type SshOptions } from './session.ts';

const SSH_FAILED = 255;
const COMMAND_NOT_FOUND = 127;
const MAX_RETRY_MS = 10_000;
/** A dead link is noticed within 15 seconds. The user's own multiplexing is left out of it, so that the tunnel ends with this process. */
const SSH_FLAGS = [
  'ServerAliveInterval=5',
  'ServerAliveCountMax=3',
  'ControlMaster=yes',
  'ControlPersist=no',
  'RemoteCommand=none',
].flatMap((each) => ['-o', each]);

interface Tunnel extends SshOptions {
  destination: string;
  port: number;
  signal: AbortSignal;
}

/** Holds one ssh connection until it ends, and resolves to its exit code. The user signs in to ssh only once. */
async function hold(
  tunnel: Tunnel,
  path: string | undefined,
  onReady: (loginUrl: string) => void,
): Promise<number | null> {
  const { destination, port, config, forwardAgent, remoteCommand, signal } = tunnel;
  // A socket's path must be short, which macOS's own temporary folder is not.
  const folder = mkdtempSync('/tmp/berth-ssh-');
  const control = ['-S', join(folder, 'control')];
  const args = [...control, ...SSH_FLAGS, '-T', ...(config ? ['-F', config] : []), ...(forwardAgent ? ['-A'] : [])];
  const ssh = spawn('ssh', [...args, '--', destination, remoteLine(remoteCommand, path)], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const end = (): void => void ssh.kill();
  signal.addEventListener('abort', end);
  const forward = async (): Promise<void> => {
    for await (const line of createInterface({ input: ssh.stdout })) {
      if (!line.startsWith(ATTACHED)) continue;
      const remote = new URL(line.slice(ATTACHED.length));
      const forwarding = [
        '-F',
        'none',
        ...control,
        '-O',
        'forward',
        '-L',
        `127.0.0.1:${port}:${remote.host}`,
        '--',
        destination,
      ];
      await promisify(execFile)('ssh', forwarding).catch(() => {
        throw new ToolError(
          'CONFLICT',
          `Local port ${port} could not be forwarded. If it is in use, choose another with --port.`,
        );
      });
      onReady(`http://127.0.0.1:${port}/${remote.hash}`);
    }
  };
  try {
    const [[exitCode]] = await Promise.all([once(ssh, 'close'), forward()]);
    return exitCode;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new ToolError('NOT_FOUND', 'There is no ssh on PATH. Install an OpenSSH client.');
  } finally {
    end();
    signal.removeEventListener('abort', end);
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Finds or starts Berth on another machine, and keeps a tunnel to it until Ctrl+C. */
export async function stayConnected(destination: string, path: string | undefined, options: SshOptions): Promise<void> {
  if (process.platform === 'win32')
    throw new ToolError('TOOL_FAILED', "Windows's ssh cannot share a connection. Use `ssh -L` and `berth url`.");
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  const tunnel = {
    ...options,
    destination,
    port: options.port ?? (await localPortFor(destination)),
    signal: controller.signal,
  };
  let hasConnected = false;
  let retryMs = 0;
  const onReady = (loginUrl: string): void => {
    console.error(
      hasConnected
        ? 'Reconnected.'
        : `Connected to ${destination}. Ctrl+C closes the tunnel; Berth keeps running there.`,
    );
    if (!hasConnected) console.log(loginUrl);
    if (!hasConnected && options.open) void openInBrowser(loginUrl);
    hasConnected = true;
    retryMs = 0;
  };
  while (!controller.signal.aborted) {
    const exitCode = await hold(tunnel, hasConnected ? undefined : path, onReady);
    if (controller.signal.aborted) return;
    if (exitCode === 0) return console.error(`Berth on ${destination} has stopped.`);
    if (exitCode === COMMAND_NOT_FOUND) {
      throw new ToolError(
        'NOT_FOUND',
        `Berth is not on the PATH of ${destination}. Install it there (Node 20.19 or newer, then \`npm install --global\` with the package), or say where it is with --remote-command.`,
      );
    }
    const isDrop = exitCode === SSH_FAILED || exitCode === null;
    if (!hasConnected || !isDrop)
      throw new ToolError('TOOL_FAILED', `Berth could not be reached on ${destination}: see the message above.`);
    if (retryMs === 0) console.error('The connection dropped. Reconnecting…');
    retryMs = Math.min(MAX_RETRY_MS, retryMs * 2 || 250);
    await delay(retryMs, undefined, { signal: controller.signal }).catch(() => {});
  }
}
