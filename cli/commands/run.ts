import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { type Command, Option } from 'commander';
import type { ToolInput, ToolName, ToolOutput } from '../../server/api.ts';
import { describeProcess, isAlive } from '../../server/protocol/processes/process-status.ts';
import { contentOf, ToolError, type ToolProgress } from '../../server/protocol/result.ts';
import type { CallOptions, Connection } from '../connection.ts';
import { printable, printResult, table } from '../output.ts';
import { callHere } from '../run-tool.ts';
import { connectOrStart, withServer } from '../server.ts';

interface RunFlags {
  install?: boolean;
  follow?: boolean;
  json?: boolean;
}

interface LogFlags {
  lines: number;
  search?: string;
  follow: boolean;
}

const READY_SECONDS = 600;
const EVERY_LINE = 100_000;

async function here<Name extends ToolName>(
  connection: Connection,
  name: Name,
  args: Omit<ToolInput<Name>, 'projectId'>,
  options?: CallOptions,
): Promise<ToolOutput<Name>> {
  return contentOf(await callHere(connection, name, args, options)) as ToolOutput<Name>;
}

async function agree(question: string): Promise<boolean> {
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((done) => reader.question(`${question} [Y/n] `, done));
  reader.close();
  return !/^n/i.test(answer.trim());
}

function printOutput({ output = '' }: ToolProgress): void {
  process.stdout.write(process.stdout.isTTY ? output : stripVTControlCharacters(output));
}

/** Prints a process's output until it ends. Ctrl+C stops the printing and leaves the process. */
async function follow(connection: Connection, processId: string, lines: number): Promise<void> {
  const result = await callHere(connection, 'process_follow', { processId, lines }, { onProgress: printOutput });
  if (!result.ok && result.error.code === 'CANCELLED') return;
  const info = (contentOf(result) as ToolOutput<'process_follow'>).process;
  if (isAlive(info)) return follow(connection, processId, EVERY_LINE);
  console.error(printable(describeProcess(info)));
  process.exitCode = info.exitCode ?? 0;
}

async function run(connection: Connection, name: string | undefined, flags: RunFlags): Promise<void> {
  if (!connection.isDelegate && !(await here(connection, 'project_find', { path: process.cwd() })).projectId) {
    await connection.call('project_open', { path: process.cwd() });
  }
  const { configurations, defaultName } = await here(connection, 'project_inspect', {});
  const configuration = configurations.find((each) => each.name === (name ?? defaultName));
  const mayAsk = configuration?.install && process.stdin.isTTY && !flags.json;
  const install =
    flags.install ?? (mayAsk ? await agree(`Dependencies are missing. Run ${configuration.install}?`) : false);
  const { processId, hint } = await here(connection, 'project_run', { name, install });
  if (hint) console.error('Some dependencies are not installed. `berth run --install` installs them.');
  const follows = flags.follow || (configuration?.source === 'script' && !flags.json);
  if (follows && !connection.isDelegate) return follow(connection, processId, EVERY_LINE);
  const { process: info, text } = await here(connection, 'process_wait', { processId, waitSeconds: READY_SECONDS });
  if (info.status === 'crashed')
    throw new ToolError('TOOL_FAILED', `${info.name} exited with code ${info.exitCode}.\n${text}`);
  if (flags.json) printResult({ ok: true, content: info }, true);
  else console.log(printable(info.url ? `${info.name} is running at ${info.url}` : text));
}

async function showLogs(connection: Connection, name: string | undefined, flags: LogFlags): Promise<void> {
  const { processes } = await here(connection, 'process_list', {});
  const candidates = processes.filter((each) =>
    name ? name === each.name || name === each.processId : each.kind === 'run',
  );
  const [info] = candidates.sort((a, b) => Number(isAlive(b)) - Number(isAlive(a)) || b.startedAt - a.startedAt);
  if (!info)
    throw new ToolError(
      'NOT_FOUND',
      `${name ?? 'Nothing'} has${name ? ' not' : ''} been run here. \`berth run\` starts it.`,
    );
  const { lines, search } = flags;
  if (flags.follow && !search && !connection.isDelegate) return follow(connection, info.processId, lines);
  console.log(printable((await here(connection, 'process_logs', { processId: info.processId, lines, search })).text));
}

export function addRunCommands(program: Command): void {
  program
    .command('run [name]')
    .description("Start this project's dev server, or a named configuration or script, and print its address.")
    .option('--install', 'install missing dependencies first')
    .option('--no-install', 'do not offer to')
    .option('-f, --follow', 'print its output until it ends')
    .option('--json', 'print the result as JSON')
    .action((name: string | undefined, flags: RunFlags) =>
      withServer((connection) => run(connection, name, flags), connectOrStart),
    );
  program
    .command('processes')
    .description("List this project's dev servers and commands.")
    .option('--json', 'print the result as JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const content = await withServer((connection) => here(connection, 'process_list', {}));
      if (json) return printResult({ ok: true, content }, true);
      const rows = content.processes.map(({ processId, name, status, url, exitCode }) => ({
        processId,
        name,
        status,
        url,
        exitCode,
      }));
      console.log(rows.length > 0 ? table(rows) : 'Nothing has been run here. `berth run` starts the dev server.');
    });
  program
    .command('devlogs [name]')
    .description("Follow a dev server's output.")
    .option('-n, --lines <count>', 'how many earlier lines to print', Number, 100)
    .option('--search <pattern>', 'print the lines that match, and stop')
    .option('--no-follow', 'print what is there, and stop')
    .action((name: string | undefined, flags: LogFlags) =>
      withServer((connection) => showLogs(connection, name, flags)),
    );
  program
    .command('new <folder>')
    .description('Make a project in a new or empty folder, and open it.')
    .option('-t, --template <name>', 'static (the default), vite-react, next or plugin')
    .addOption(new Option('--clone <url>', 'clone this git repository instead').conflicts('template'))
    .option('--json', 'print the result as JSON')
    .action(
      async (folder: string, { template, clone, json }: { template?: string; clone?: string; json?: boolean }) => {
        const args = { path: resolve(folder), template, url: clone && existsSync(clone) ? resolve(clone) : clone };
        const result = await withServer((connection) => callHere(connection, 'project_create', args), connectOrStart);
        const next = template === 'plugin' ? '`berth plugin install` there installs it' : '`berth run` there starts it';
        if (json || !result.ok) printResult(result, json ?? false);
        else console.log(printable(`Made ${args.path}. ${next}, and \`berth\` shows it.`));
      },
    );
  program
    .command('static [folder]')
    .description("Serve a folder's files on localhost, as Run does for a static site.")
    .option('--port <number>', 'the port; by default PORT, else 8080 or any free one', process.env.PORT)
    .action(async (folder = '.', { port }: { port?: string }) => {
      const { serveFolder } = await import(pathToFileURL(join(__dirname, 'server', 'static-server.js')).href);
      await serveFolder(folder, port ? Number(port) : undefined);
    });
}
