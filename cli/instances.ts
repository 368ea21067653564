import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ToolError } from '../server/protocol/result.ts';
import { Connection } from './connection.ts';
import { dataFolder, readInstance } from './home.ts';

export interface RunningInstance {
  instance: string;
  pid: number;
  url: string;
  version: string;
  home: string;
}

const ANSWER_LIMIT_MS = 3000;

/** One small file for each data folder that has had a server, since each folder knows only its own. */
function recordsFolder(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'berth', 'instances');
}

function idOf(home: string): string {
  return createHash('sha256').update(home).digest('hex').slice(0, 8);
}

export function recordInstance(home: string): void {
  const file = join(recordsFolder(), idOf(home));
  try {
    mkdirSync(recordsFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(file, home);
    process.once('exit', () => rmSync(file, { force: true }));
  } catch {
    // With a read-only home folder the server still runs; it is only missing from `berth app list`.
  }
}

/** A server counts as running when it answers on its socket. Its pid is never trusted: it may have been reused. */
async function probe(home: string): Promise<RunningInstance | undefined> {
  const record = readInstance(home);
  const connection = record && (await Connection.open(record.socket).catch(() => undefined));
  if (!connection) {
    rmSync(join(recordsFolder(), idOf(home)), { force: true });
    return undefined;
  }
  const timer = setTimeout(() => connection.close(), ANSWER_LIMIT_MS);
  const health = await connection.call('app_health', {}).catch(() => undefined);
  clearTimeout(timer);
  connection.close();
  return { instance: idOf(home), pid: record.pid, url: record.url, version: health?.version ?? 'not answering', home };
}

/** The user's running servers. Records of dead ones are removed on the way. */
export async function listInstances(): Promise<RunningInstance[]> {
  const folder = recordsFolder();
  const recorded = existsSync(folder)
    ? readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))
    : [];
  const found = await Promise.all([...new Set([dataFolder(), ...recorded])].map(probe));
  return found.filter((each) => each !== undefined);
}

/** The data folder of the running server with this id or pid. */
export async function homeOfInstance(name: string): Promise<string> {
  const found = (await listInstances()).find(({ instance, pid }) => instance === name || String(pid) === name);
  if (!found)
    throw new ToolError('NOT_FOUND', `No running Berth has the id or pid ${name}. \`berth app list\` shows them.`);
  return found.home;
}
