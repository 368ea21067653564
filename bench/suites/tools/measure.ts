import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../../server/protocol/result.ts';
import { busyMs, median, ROUNDS } from '../../lib/index.ts';
import { CATALOGUE, INTERFACES, type Interface } from './interfaces.ts';
import type { Case, Stage } from './stage.ts';

/** One tool at one size. */
export interface Figures {
  /** The first call, which loads what the tool needs. It is in no other figure. */
  firstMs: number;
  ms: Partial<Record<Interface, number>>;
  /** Of the server's main thread. */
  busyMs: number;
  bytes: Partial<Record<Interface, number>>;
}

interface Sample {
  through: Interface;
  ms: number;
  busyMs: number;
  bytes: number;
}

/** No further round begins once a tool has taken this long, its set-up included. */
const BUDGET_MS = 300;
/** Nearly all of a command's time is Node's start, which varies little. */
const CLI_ROUNDS = 2;

const PATIENCE_MS = 30_000;

let turn = 0;

async function giveUp(signal: AbortSignal): Promise<never> {
  await delay(PATIENCE_MS, undefined, { signal });
  throw new Error('It did not answer.');
}

async function sample(stage: Stage, tool: string, given: Case, through: Interface): Promise<Sample> {
  const patience = new AbortController();
  stage.isDelegate = through === 'MCP';
  try {
    const args = stage.withProject(tool, typeof given === 'function' ? await given(++turn) : given);
    const busyBefore = busyMs(stage.berth.pid);
    const startedAt = performance.now();
    const content = await Promise.race([stage.clients[through](tool, args), giveUp(patience.signal)]);
    const ms = performance.now() - startedAt;
    const busy = busyMs(stage.berth.pid) - busyBefore;
    return { through, ms, busyMs: busy, bytes: Buffer.byteLength(JSON.stringify(content)) };
  } catch (cause) {
    throw new Error(`${through}: ${messageOf(cause)}`, { cause });
  } finally {
    patience.abort();
    for (const step of stage.afterwards.splice(0)) await step();
  }
}

/** The interfaces take turns, and each figure is a median. */
export async function measure(stage: Stage, tool: string, given: Case): Promise<Figures> {
  const isOwners = CATALOGUE.get(tool)?.capabilities.includes('owner');
  const offered = INTERFACES.filter((through) => through !== 'MCP' || !isOwners);
  const first = await sample(stage, tool, given, 'UI');
  const samples: Sample[] = [];
  const deadline = performance.now() + BUDGET_MS;
  for (let round = 0; round < ROUNDS && performance.now() < deadline; round++) {
    for (const through of offered)
      if (through !== 'CLI' || round < CLI_ROUNDS) samples.push(await sample(stage, tool, given, through));
  }
  const medians = (figure: 'ms' | 'bytes'): Figures['ms'] =>
    Object.fromEntries(
      offered.map((name) => [name, median(samples.flatMap((each) => (each.through === name ? [each[figure]] : [])))]),
    );
  return {
    firstMs: first.ms,
    ms: medians('ms'),
    busyMs: median(samples.map((each) => each.busyMs)),
    bytes: medians('bytes'),
  };
}
