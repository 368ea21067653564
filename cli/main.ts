import { Command, CommanderError } from 'commander';
import { description, version } from '../package.json';
import { failureOf } from '../server/protocol/result.ts';
import { addCallCommands } from './commands/call.ts';
import { printResult } from './output.ts';

const EXIT_USAGE = 2;

/** Every command takes the flags that choose a server, wherever they stand. */
function addServerFlags(command: Command): void {
  const taken = command.options.map((option) => option.long);
  if (!taken.includes('--instance')) command.option('--instance <id>', 'use the server with this id or pid');
  if (!taken.includes('--socket')) command.option('--socket <path>', 'use the server on this socket');
  command.commands.forEach(addServerFlags);
}

async function chooseServer(command: Command): Promise<void> {
  const { instance, socket } = command.optsWithGlobals<{ instance?: string; socket?: string }>();
  if (instance) process.env.BERTH_HOME = await (await import('./instances.ts')).homeOfInstance(instance);
  if (socket) process.env.BERTH_SOCKET = socket;
}

async function main(typed: string[]): Promise<void> {
  const program = new Command('berth')
    .usage('[path] | <command> [options]')
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .hook('preAction', (_, command) => chooseServer(command));
  let words = typed;
  // Scripts run `berth call` in loops, so it loads no other command.
  if (typed[0] === 'call') addCallCommands(program);
  else words = (await import('./all-commands.ts')).addAllCommands(program, typed);
  addServerFlags(program);
  await program.parseAsync(words, { from: 'user' });
}

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', () => {});
main(process.argv.slice(2)).catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT_USAGE;
  else printResult({ ok: false, error: failureOf(error) }, process.argv.includes('--json'));
  // `serve` may have a server running by now, which has to stop in good order.
  if (process.listenerCount('SIGTERM') > 0) process.emit('SIGTERM', 'SIGTERM');
});
