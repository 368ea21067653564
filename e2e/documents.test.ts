import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { startBerth } from '../server/testing/index.ts';
import { chooseFromContextMenu, runFromPalette, tab } from './testing/shell.ts';
import { click, openWorkbench, waitForText } from './testing/workbench.ts';

test('Markdown is exported from its menus and the palette, and replaces a file only when told to', async () => {
  const berth = await startBerth();
  const files = { 'tides.md': '# Tide tables\n\n![Chart](missing.png)\n', 'tides.docx': 'mine' };
  const { path, spaceId } = await berth.openProject(files);
  const read = (name: string) => readFileSync(join(path, name), 'latin1');
  const page = await openWorkbench(berth, spaceId);

  await chooseFromContextMenu(page, '[role="tree"] ::-p-text(tides.md)', 'Export as DOCX');
  await click(page, 'button', 'Use another name…');
  await page.locator('::-p-aria([role="textbox"][name="Path in the project"])').fill('copy.docx');
  await click(page, 'button', 'Export');
  await waitForText(page, '1 image left out: missing.png');
  expect([read('tides.docx'), read('copy.docx').slice(0, 2)]).toEqual(['mine', 'PK']);

  await page.locator('[role="tree"] ::-p-text(tides.md)').click();
  await chooseFromContextMenu(page, tab('tides.md'), 'Export as DOCX');
  await click(page, 'button', 'Replace');
  await waitForText(page, 'Exported tides.docx');
  expect(read('tides.docx').slice(0, 2)).toBe('PK');

  await runFromPalette(page, 'Export as PDF');
  await waitForText(page, 'Tide tables', '.berth-pdf-text');
  expect(page.errors).toEqual([]);
});
