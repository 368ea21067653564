import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { DELEGATE_TOKEN_VARIABLE } from '../server/protocol/instance.ts';
import { ToolError } from '../server/protocol/result.ts';
import { Connection } from './connection.ts';
import { dataFolder, readInstance } from './home.ts';

const START_LIMIT_MS = 60_000;
const POLL_MS = 20;

export function socketPath(): string | undefined {
  return process.env.BERTH_SOCKET || readInstance()?.socket;
}

async function tryConnect(): Promise<Connection | undefined> {
  const socket = socketPath();
  return socket
    ? Connection.open(socket, process.env[DELEGATE_TOKEN_VARIABLE] || undefined).catch(() => undefined)
    : undefined;
}

export async function connect(): Promise<Connection> {
  const connection = await tryConnect();
  if (!connection)
    throw new ToolError(
      'NOT_FOUND',
      `Berth is not running on ${process.env.BERTH_SOCKET || dataFolder()}. Start it with \`berth\`.`,
    );
  return connection;
}

/** Waits for a server that is starting. `failure` says why to give up early. */
export async function connectWhenUp(failure: () => string | undefined = () => undefined): Promise<Connection> {
  for (const startedAt = Date.now(); Date.now() - startedAt < START_LIMIT_MS; await delay(POLL_MS)) {
    const reason = failure();
    const connection = await tryConnect();
    if (connection) return connection;
    if (reason) throw new ToolError('TOOL_FAILED', reason);
  }
  throw new ToolError('TIMEOUT', `The server on ${dataFolder()} does not answer. See logs/berth.log there.`);
}

/** Connects, first starting a server in the background if none runs. */
export async function connectOrStart(): Promise<Connection> {
  const running = await (process.env.BERTH_SOCKET ? connect() : tryConnect());
  if (running) return running;
  const { spawn } = await import('node:child_process');
  mkdirSync(dataFolder(), { recursive: true, mode: 0o700 });
  const errorFile = join(dataFolder(), 'start.log');
  const errors = openSync(errorFile, 'w', 0o600);
  const child = spawn(process.execPath, [__filename, 'serve', '--json'], {
    cwd: homedir(),
    env: { ...process.env, BERTH_HOME: dataFolder() },
    detached: true,
    stdio: ['ignore', 'ignore', errors],
  });
  closeSync(errors);
  child.unref();
  return connectWhenUp(() =>
    child.exitCode ? `Berth did not start. ${readFileSync(errorFile, 'utf8').trim()}` : undefined,
  );
}

/** Runs `work` on a connection, and closes it. */
export async function withServer<Value>(
  work: (connection: Connection) => Promise<Value>,
  open = connect,
): Promise<Value> {
  const connection = await open();
  try {
    return await work(connection);
  } finally {
    connection.close();
  }
}
