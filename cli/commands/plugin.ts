import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Command, Option } from 'commander';
import type { Plugin } from '../../server/protocol/access/plugin.ts';
import { ACCESS_WORDING, itemsOf } from '../../server/protocol/access/plugin-access.ts';
import { ToolError, type ToolFailure } from '../../server/protocol/result.ts';
import { printable, printResult, table } from '../output.ts';
import { type CommonFlags, callHere } from '../run-tool.ts';
import { connectOrStart, withServer } from '../server.ts';
import { addCommonFlags } from '../tool-commands.ts';

function describe({ pluginId, name, version, status, requested }: Plugin): string {
  if (status !== 'needs-approval') return `Installed ${name} ${version}. It is ${status}.`;
  const requests = itemsOf(requested).map((item) => {
    const { title, detail } = ACCESS_WORDING[item];
    return `  ${item.padEnd(16)}${title}. ${detail}`;
  });
  return [
    `Installed ${name} ${version}. It is disabled until you approve it. It asks for${requests.length > 0 ? ':' : ' nothing.'}`,
    ...requests,
    `Choose in Settings, under Plugins, or run: berth plugin approve --plugin-id ${pluginId} --all`,
  ].join('\n');
}

async function install(given: string, { json = false, timeout }: CommonFlags): Promise<void> {
  const source = /^(https?:\/\/|berth:|~)/i.test(given) ? given : resolve(given);
  const result = await withServer(
    (connection) => callHere(connection, 'plugin_install', { source }, { timeoutMs: timeout }),
    connectOrStart,
  );
  if (json || !result.ok) printResult(result, json);
  else console.log(printable(describe(result.content as Plugin)));
}

async function list({ json }: CommonFlags): Promise<void> {
  const content = await withServer((connection) => connection.call('plugin_list', {}));
  if (json) return printResult({ ok: true, content }, true);
  const rows = content.plugins.map(({ pluginId, version, status, requested, approved }) => ({
    ...{ pluginId, version, status },
    approved: itemsOf(approved).join(' '),
    withheld: itemsOf(requested)
      .filter((item) => !itemsOf(approved).includes(item))
      .join(' '),
  }));
  console.log(
    rows.length > 0 ? table(rows) : 'No plugin is installed. Try `berth plugin install berth:accessibility`.',
  );
}

async function pack(folder: string, { output, json = false }: { output?: string; json?: boolean }): Promise<void> {
  const packer = await import(pathToFileURL(join(__dirname, 'server', 'plugin-pack.js')).href);
  const content = await packer.pack(resolve(folder), output).catch(({ name, code, message }: Error & ToolFailure) => {
    // The server's bundle has a ToolError class of its own.
    throw new ToolError(name === 'ToolError' ? code : 'TOOL_FAILED', message);
  });
  printResult({ ok: true, content }, json);
}

export function addPluginCommands(program: Command): void {
  const plugin = program.command('plugin').description('Install, approve, remove and pack plugins');
  addCommonFlags(plugin.command('install [source]'))
    .description("Install or update a plugin from a folder (by default this one), a .tgz or a dev server's address.")
    .addOption(new Option('--source <source>').hideHelp())
    .action((source: string | undefined, flags: CommonFlags & { source?: string }) =>
      install(source ?? flags.source ?? '.', flags),
    );
  addCommonFlags(plugin.command('list')).description('List the installed plugins, and what is approved.').action(list);
  plugin
    .command('pack [folder]')
    .description("Check a plugin's folder, and write it to an archive.")
    .option('-o, --output <file>', 'the archive (default: <id>-<version>.tgz in the folder)')
    .option('--json', 'print the result as JSON')
    .action((folder: string | undefined, flags: { output?: string; json?: boolean }) => pack(folder ?? '.', flags));
}
