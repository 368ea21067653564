// Search by meaning: recall against ripgrep, and index time, query time, memory and terminal echo by project size.
// SIZES=5000 runs the smaller size only. EMBEDDING_URL and EMBEDDING_MODEL measure recall with an embedding model.
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { rgPath } from '@vscode/ripgrep';
import { execa } from 'execa';
import WebSocket from 'ws';
import {
  type BenchBerth,
  memoryMiB,
  percentile,
  ROUNDS,
  type Row,
  race,
  type Suite,
  scratchFolder,
  sourceFiles,
  startBerth,
  timed,
} from '../lib/index.ts';
import { indexed, recallRows } from './knowledge/recall.ts';

const SIZES = (process.env.SIZES ?? '5000,50000').split(',').filter(Boolean).map(Number);
const TARGET_SIZE = 50_000;
const QUERIES = [
  ['an identifier', 'where is value3133x7 computed', 'value3133x7'],
  ['words in every file', 'compute item', 'compute.*item'],
] as const;
const IDLE_KEYS = 100;
const KEY_PAUSE_MS = 20;

/** Returns a function that times one key, from the terminal's stream to the shell and back. */
async function openTerminal({ call, projectId, url }: BenchBerth): Promise<() => Promise<number>> {
  const { terminalId } = await call('terminal_create', { projectId, show: false });
  const { ticket } = await call('terminal_attach', { terminalId, viewerId: 'bench' });
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/stream/${ticket}`, { origin: url });
  await once(socket, 'message');
  socket.send(JSON.stringify({ type: 'shown' }));
  await delay(1000);
  let sequence = 0;
  let onOutput = (): void => {};
  // One lasting listener: the output can arrive in the same turn as the acknowledgement before it.
  socket.on('message', (_, isOutput) => isOutput && onOutput());
  return async () => {
    await delay(KEY_PAUSE_MS);
    const echoed = new Promise<void>((resolve) => {
      onOutput = resolve;
    });
    return timed(() => {
      socket.send(JSON.stringify({ type: 'input', data: ++sequence % 2 ? 'z' : '\x7f', sequence }));
      return echoed;
    });
  };
}

async function rowsAt(size: number): Promise<Row[]> {
  const cwd = scratchFolder(sourceFiles(size));
  const files = `${size.toLocaleString('en')} files`;
  const berth = await startBerth(cwd);
  const typeKey = await openTerminal(berth);
  const [idle, busy]: [number[], number[]] = [[], []];
  while (idle.length < IDLE_KEYS) idle.push(await typeKey());
  const before = memoryMiB(berth.pid);
  const indexMs = await timed(() =>
    indexed(berth, async () => {
      for (let key = 0; key < 5; key++) busy.push(await typeKey());
    }),
  );
  const rows: Row[] = [
    { measure: `Indexing ${files}`, unit: 's', berth: indexMs / 1000 },
    { measure: `Memory added by the open index of ${files}`, unit: 'MiB', berth: memoryMiB(berth.pid) - before },
    ...[0.5, 0.95].map((share) => ({
      measure: `Terminal echo while indexing ${files}, p${share * 100}`,
      unit: 'ms',
      berth: percentile(busy, share),
      against: { name: 'not indexing', value: percentile(idle, share) },
    })),
  ];
  for (const [name, query, pattern] of QUERIES) {
    const times = await race(
      {
        berth: () => berth.call('knowledge_search', { projectId: berth.projectId, query }),
        rg: () => execa(rgPath, ['--files-with-matches', '--ignore-case', pattern, '.'], { cwd, stdout: 'pipe' }),
      },
      ROUNDS * 2,
    );
    rows.push({
      measure: `Query of ${files}, ${name}`,
      unit: 'ms',
      berth: times.berth,
      against: { name: 'rg', value: times.rg },
      ...(size >= TARGET_SIZE && { target: { atMost: 0.5 } }),
    });
  }
  await berth.stop();
  return rows;
}

export const run: Suite = async () => {
  const rows = await recallRows();
  for (const size of SIZES) rows.push(...(await rowsAt(size)));
  return rows;
};
