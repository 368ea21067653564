import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { readCatalogue } from './catalogue.ts';
import { addAppCommands } from './commands/app.ts';
import { addAskCommands } from './commands/ask.ts';
import { addCallCommands } from './commands/call.ts';
import { addCompletionCommands } from './commands/completion.ts';
import { addMcpCommands } from './commands/mcp.ts';
import { addPluginCommands } from './commands/plugin.ts';
import { addRunCommands } from './commands/run.ts';
import { addServeCommands } from './commands/serve.ts';
import { addSetupCommands } from './commands/setup.ts';
import { addSshCommands } from './commands/ssh.ts';
import { addTabCommands } from './commands/tabs.ts';
import { parseTarget } from './launch.ts';
import { addToolCommands } from './tool-commands.ts';

const GROUPS = [
  addServeCommands,
  addRunCommands,
  addTabCommands,
  addAskCommands,
  addMcpCommands,
  addPluginCommands,
  addSshCommands,
  addCallCommands,
  addAppCommands,
  addSetupCommands,
  addCompletionCommands,
];

/** Adds every command, and returns the words to parse: `berth <path>` stands for `berth open <path>`. */
export function addAllCommands(program: Command, words: string[]): string[] {
  for (const add of GROUPS) add(program);
  addToolCommands(program, readCatalogue(), words);
  const [first = '.'] = words;
  if (first.startsWith('-') || program.commands.some((command) => command.name() === first)) return words;
  return /[./\\]/.test(first) || existsSync(parseTarget(first).path) ? ['open', ...words] : words;
}
