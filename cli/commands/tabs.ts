import { writeFileSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import type { Command } from 'commander';
import { contentOf, ToolError } from '../../server/protocol/result.ts';
import type { Connection } from '../connection.ts';
import { printResult } from '../output.ts';
import { type CommonFlags, callHere, runTool } from '../run-tool.ts';
import { withServer } from '../server.ts';
import { addCommonFlags } from '../tool-commands.ts';

type TabFlags = CommonFlags & { tab?: string };

/** There is no "current tab": with several open, guessing could act on one that an agent is using. */
async function onlyTab(connection: Connection): Promise<string | undefined> {
  const { tabs } = await connection.call('browser_tabs', {});
  if (tabs.length <= 1) return tabs[0]?.tabId;
  throw new ToolError(
    'VALIDATION_ERROR',
    `${tabs.length} tabs are open. Name one with --tab; \`berth tabs\` lists them.`,
  );
}

export function savePicture({ data }: { data: string }, name: string | undefined, json = false): void {
  const path = resolve(name ?? `screenshot-${Date.now()}.png`);
  if (extname(path).toLowerCase() !== '.png') throw new ToolError('VALIDATION_ERROR', 'Give a name that ends in .png.');
  writeFileSync(path, Buffer.from(data, 'base64'));
  printResult({ ok: true, content: { path } }, json);
}

export function addTabCommands(program: Command): void {
  addCommonFlags(program.command('tabs'))
    .description('List the browser tabs')
    .action((flags: CommonFlags) => runTool('browser_tabs', {}, flags));

  addCommonFlags(program.command('navigate <url>'))
    .description('Load a page in a new browser tab, or in the one named')
    .option('--tab <id>', 'the tab')
    .action((url: string, flags: TabFlags) =>
      flags.tab
        ? runTool('browser_navigate', { tabId: flags.tab, url }, flags)
        : runTool('browser_open', { url }, flags),
    );

  addCommonFlags(program.command('screenshot [file]'))
    .description('Save a picture of a browser tab')
    .option('--tab <id>', 'the tab (default: the only one)')
    .option('--full-page', 'the whole page, not only what is on screen')
    .action((file: string | undefined, { tab, fullPage, json, timeout }: TabFlags & { fullPage?: boolean }) =>
      withServer(async (connection) => {
        const tabId = tab ?? (await onlyTab(connection));
        if (!tabId) throw new ToolError('NOT_FOUND', 'No tab is open. `berth navigate <url>` opens one.');
        const picture = contentOf(
          await callHere(connection, 'browser_screenshot', { tabId, fullPage }, { timeoutMs: timeout }),
        );
        savePicture(picture as Parameters<typeof savePicture>[0], file, json);
      }),
    );
}
