import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import type { ToolInput } from '../../server/api.ts';
import type * as Doctor from '../../server/features/app/doctor.entry.ts';
import { dataFolder } from '../home.ts';
import { listInstances } from '../instances.ts';
import { paint, printable, printResult } from '../output.ts';
import type { CommonFlags } from '../run-tool.ts';
import { withServer } from '../server.ts';
import { parseNumber } from '../tool-commands.ts';
import { savePicture } from './tabs.ts';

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

async function doctor({ json }: CommonFlags): Promise<void> {
  const { examine }: typeof Doctor = await import(pathToFileURL(join(__dirname, 'server', 'doctor.js')).href);
  const findings = await examine(dataFolder());
  if (findings.some(({ ok }) => !ok)) process.exitCode = 1;
  const lines = findings.map(
    ({ check, ok, detail }) =>
      `${ok ? paint('green', '✓') : paint('red', '✗')} ${check.padEnd(15)} ${printable(detail)}`,
  );
  console.log(json ? JSON.stringify({ ok: true, content: { findings } }) : lines.join('\n'));
}

function writeBugReport(file: string | undefined, { json = false }: CommonFlags): Promise<void> {
  return withServer(async (connection) => {
    const content = await connection.call('app_bug_report', {});
    if (json && !file) return printResult({ ok: true, content }, json);
    const path = resolve(file ?? `berth-bug-report-${Date.now()}.json`);
    writeFileSync(path, JSON.stringify(content, null, 2));
    printResult({ ok: true, content: { path } }, json);
  });
}

export function addAppCommands(program: Command): void {
  program
    .command('doctor')
    .description('Check Node, Chromium, git and the data folder')
    .option('--json', 'print the findings as JSON')
    .action(doctor);

  const app = program.command('app').description('List, inspect and stop running servers');
  app
    .command('list')
    .description('List your running servers.')
    .option('--json', 'print them as JSON')
    .action(async ({ json = false }: CommonFlags) =>
      printResult({ ok: true, content: { instances: await listInstances() } }, json),
    );
  app
    .command('bug-report [file]')
    .description('Write a bug report with no secrets, file contents or prompts.')
    .option('--json', 'print it, unless a file is named')
    .action(writeBugReport);
  app
    .command('screenshot [file]')
    .description('Save a picture of the workbench.')
    .option('--space-id <id>', 'the space (default: the one last looked at)')
    .option('--width <pixels>', 'its width', parseNumber)
    .option('--height <pixels>', 'its height', parseNumber)
    .option('--json', 'print the path as JSON')
    .action((file: string | undefined, { json, spaceId, width, height }: CommonFlags & ToolInput<'app_screenshot'>) =>
      withServer(async (connection) =>
        savePicture(await connection.call('app_screenshot', { spaceId, width, height }), file, json),
      ),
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
