import { existsSync } from 'node:fs';
import { Command } from 'commander';
import packageJson from '../package.json' with { type: 'json' };
import { failureOf } from '../server/protocol/result.ts';
import { readCatalogue } from './catalogue.ts';
import { addAskCommands } from './commands/ask.ts';
import { addCallCommands } from './commands/call.ts';
import { addMcpCommands } from './commands/mcp.ts';
import { addRunCommands } from './commands/run.ts';
import { addServeCommands } from './commands/serve.ts';
import { printResult } from './output.ts';
import { addToolCommands } from './tool-commands.ts';

const words = process.argv.slice(2);
const program = new Command('berth')
  .usage('[path] | <command> [options]')
  .description(packageJson.description)
  .version(packageJson.version)
  .enablePositionalOptions();
for (const add of [addServeCommands, addRunCommands, addAskCommands, addMcpCommands, addCallCommands]) add(program);
addToolCommands(program, readCatalogue(), words.slice(0, 2));

const [first = '.'] = words;
const isPath = !program.commands.some((command) => command.name() === first) && existsSync(first);

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', () => {});
program.parseAsync(isPath ? ['open', ...words] : words, { from: 'user' }).catch((error: unknown) => {
  printResult({ ok: false, error: failureOf(error) }, words.includes('--json'));
  // `serve` may have a server running by now, which has to stop in good order.
  if (process.listenerCount('SIGTERM') > 0) process.emit('SIGTERM', 'SIGTERM');
});
