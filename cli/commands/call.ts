import type { Command } from 'commander';
import { messageOf, ToolError } from '../../server/protocol/result.ts';
import { readCatalogue } from '../catalogue.ts';
import { table } from '../output.ts';
import { type CommonFlags, runTool } from '../run-tool.ts';
import { addCommonFlags } from '../tool-commands.ts';

async function readArguments(given: string): Promise<object> {
  try {
    const args: unknown = JSON.parse(
      given === '-' ? await (await import('node:stream/consumers')).text(process.stdin) : given,
    );
    if (typeof args !== 'object' || args === null) throw new Error(`It is ${JSON.stringify(args)}.`);
    return args;
  } catch (error) {
    throw new ToolError('VALIDATION_ERROR', `--args must be a JSON object. ${messageOf(error)}`);
  }
}

export function addCallCommands(program: Command): void {
  addCommonFlags(program.command('call <tool>'))
    .description('Call any tool by name')
    .option('--args <json>', 'its arguments, or - to read them from standard input', '{}')
    .action(async (tool: string, flags: CommonFlags & { args: string }) =>
      runTool(tool, await readArguments(flags.args), flags),
    );

  program
    .command('tools')
    .description('List every tool')
    .option('--json', 'print them with their schemas')
    .action(({ json }: CommonFlags) => {
      const tools = readCatalogue();
      console.log(
        json ? JSON.stringify({ tools }) : table(tools.map(({ name, description }) => ({ name, description }))),
      );
    });
}
