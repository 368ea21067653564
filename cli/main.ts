import { existsSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import packageJson from '../package.json' with { type: 'json' };
import { failureOf } from '../server/protocol/result.ts';
import { readCatalogue } from './catalogue.ts';
import { addAppCommands } from './commands/app.ts';
import { addAskCommands } from './commands/ask.ts';
import { addCallCommands } from './commands/call.ts';
import { addCompletionCommands } from './commands/completion.ts';
import { addMcpCommands } from './commands/mcp.ts';
import { addRunCommands } from './commands/run.ts';
import { addServeCommands } from './commands/serve.ts';
import { addSshCommands } from './commands/ssh.ts';
import { homeOfInstance } from './instances.ts';
import { parseTarget } from './launch.ts';
import { printResult } from './output.ts';
import { addToolCommands } from './tool-commands.ts';

const EXIT_USAGE = 2;
const GROUPS = [
  addServeCommands,
  addRunCommands,
  addAskCommands,
  addMcpCommands,
  addSshCommands,
  addCallCommands,
  addAppCommands,
  addCompletionCommands,
];

const words = process.argv.slice(2);
const program = new Command('berth')
  .usage('[path] | <command> [options]')
  .description(packageJson.description)
  .version(packageJson.version)
  .enablePositionalOptions()
  .exitOverride();
for (const add of GROUPS) add(program);
// `berth call` is what scripts run in loops, and it has no use for the other tools' commands.
if (words[0] !== 'call') addToolCommands(program, readCatalogue(), words);

/** Every command takes the flags that choose a server, wherever they stand. */
function addServerFlags(command: Command): void {
  const taken = command.options.map((option) => option.long);
  if (!taken.includes('--instance')) command.option('--instance <id>', 'use the server with this id or pid');
  if (!taken.includes('--socket')) command.option('--socket <path>', 'use the server on this socket');
  command.commands.forEach(addServerFlags);
}
addServerFlags(program);
program.hook('preAction', async (_, command) => {
  const { instance, socket } = command.optsWithGlobals<{ instance?: string; socket?: string }>();
  if (instance) process.env.BERTH_HOME = await homeOfInstance(instance);
  if (socket) process.env.BERTH_SOCKET = socket;
});

const [first = '.'] = words;
const isPath =
  !program.commands.some((command) => command.name() === first) &&
  (/[./\\]/.test(first) || existsSync(parseTarget(first).path));

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', () => {});
program
  .parseAsync(isPath && !first.startsWith('-') ? ['open', ...words] : words, { from: 'user' })
  .catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT_USAGE;
    else printResult({ ok: false, error: failureOf(error) }, words.includes('--json'));
    // `serve` may have a server running by now, which has to stop in good order.
    if (process.listenerCount('SIGTERM') > 0) process.emit('SIGTERM', 'SIGTERM');
  });
