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

const TAB_FLAG = ['--tab <id>', 'the tab (default: the only one)'] as const;

/** There is no "current tab": with several open, guessing could act on one that an agent is using. */
async function onlyTab(connection: Connection): Promise<string | undefined> {
  const { tabs } = await connection.call('browser_tabs', {});
  if (tabs.length <= 1) return tabs[0]?.tabId;
  throw new ToolError(
    'VALIDATION_ERROR',
    `${tabs.length} tabs are open. Name one with --tab; \`berth tabs\` lists them.`,
  );
}

/** Writes a picture under `name`, or under a default name with the ending that fits. */
export function savePicture(
  { data, mimeType }: { data: string; mimeType: string },
  name: string | undefined,
  json = false,
): void {
  const endings = mimeType === 'image/png' ? ['.png'] : ['.jpg', '.jpeg'];
  const path = resolve(name ?? `screenshot-${Date.now()}${endings[0]}`);
  if (!endings.includes(extname(path).toLowerCase()))
    throw new ToolError('VALIDATION_ERROR', `The picture is ${mimeType}. Give a name that ends in ${endings[0]}.`);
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
    .option(...TAB_FLAG)
    .option('--full-page', 'the whole page, not only what is on screen')
    .action((file: string | undefined, { tab, fullPage, json, timeout }: TabFlags & { fullPage?: boolean }) =>
      withServer(async (connection) => {
        const tabId = tab ?? (await onlyTab(connection));
        if (!tabId) throw new ToolError('NOT_FOUND', 'No tab is open. `berth navigate <url>` opens one.');
        const format = /\.jpe?g$/i.test(file ?? '') ? 'jpeg' : 'png';
        const picture = contentOf(
          await callHere(connection, 'browser_screenshot', { tabId, fullPage, format }, { timeoutMs: timeout }),
        );
        savePicture(picture as Parameters<typeof savePicture>[0], file, json);
      }),
    );
}
