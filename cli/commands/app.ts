import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { dataFolder } from '../home.ts';
import { listInstances } from '../instances.ts';
import { paint, printable, printResult } from '../output.ts';
import type { CommonFlags } from '../run-tool.ts';
import { withServer } from '../server.ts';
import { parseNumber } from '../tool-commands.ts';

const LEVELS: Record<number, string> = { 10: 'trace', 20: 'debug', 30: 'info', 40: 'warn', 50: 'error', 60: 'fatal' };

function describeLogLine(line: string): string {
  try {
    const { time, level, msg, err, ...fields } = JSON.parse(line);
    const details = Object.entries(fields).map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
    const text = printable(`${msg}${details.join('')}${err ? `\n${err.stack ?? err.message}` : ''}`);
    return `${paint('dim', new Date(time).toISOString())} ${paint(level > 30 ? 'red' : 'dim', LEVELS[level] ?? '')} ${text}`;
  } catch {
    // A full disk or a crash can cut a line short.
    return printable(line);
  }
}

/** Read from the disk, since the log matters most when the server does not run. */
function printLog({ lines, json }: { lines: number; json?: boolean }): void {
  const file = join(dataFolder(), 'logs', 'berth.log');
  const text = [`${file}.1`, file].map((each) => (existsSync(each) ? readFileSync(each, 'utf8') : '')).join('');
  for (const line of text.split('\n').filter(Boolean).slice(-lines)) console.log(json ? line : describeLogLine(line));
}

/** Asks the server to stop, and returns when it has. No signal is sent, so no other process can be hit. */
function stop({ json = false }: CommonFlags): Promise<void> {
  return withServer(async (connection) => {
    const result = await connection.attempt('app_stop');
    if (result.ok) await connection.closed;
    printResult(result, json);
  });
}

export function addAppCommands(program: Command): void {
  const app = program.command('app').description('List, inspect and stop running servers');
  app
    .command('list')
    .description('List your running servers.')
    .option('--json', 'print them as JSON')
    .action(async ({ json = false }: CommonFlags) =>
      printResult({ ok: true, content: { instances: await listInstances() } }, json),
    );
  app
    .command('logs')
    .description("Print the end of the server's log.")
    .option('-n, --lines <count>', 'how many lines', parseNumber, 100)
    .option('--json', 'print them as they are stored')
    .action(printLog);
  app
    .command('stop')
    .description('Stop the server and all that it started.')
    .option('--json', 'print the result as JSON')
    .action(stop);
}
