import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth, until, writeFiles } from '../server/testing/index.ts';
import { showFile, whenPainted } from './testing/editor.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

let page: Workbench;
let berth: TestBerth;
let projectId: string;
let spaceId: string;
let root: string;

beforeAll(async () => {
  berth = await startBerth();
  const project = await berth.openProject({
    'tsconfig.json': '{"compilerOptions":{"strict":true,"lib":["es5"],"module":"preserve"}}',
    'broken.ts': 'export const count: number = "three";\n',
    'main.ts': 'export {};\n',
    'maths.ts':
      '/** Twice as much. */\nexport function doubled(amount: number) {\n  return amount * 2;\n}\nexport const limit = 9;\n',
  });
  ({ projectId, spaceId, path: root } = project);
  page = await openWorkbench(berth, spaceId);
});
afterEach(() => expect(page.errors).toEqual([]));

const EDITOR = '.monaco-editor.focused .view-lines';
const problems = (summary) => page.waitForSelector(`[data-problems^="${summary}"]`);

test('completes with an import, helps with the signature, and fixes what is missing', async () => {
  await page.locator('[data-path="main.ts"]').click({ count: 2 });
  await waitForText(page, 'export {}', EDITOR);
  await press(page, 'Control+End');
  await page.keyboard.type('dou');
  await problems('1 error');
  await page.keyboard.type('b');
  await press(page, 'Control+Space');
  await waitForText(page, 'doubled', '.suggest-widget .monaco-list-row.focused');
  await press(page, 'Enter');
  await waitForText(page, 'import { doubled } from "./maths"', EDITOR);
  await problems('0 errors');
  await page.keyboard.type('(');
  await waitForText(page, 'amount: number', '.parameter-hints-widget');
  await page.keyboard.sendCharacter('limit');
  await press(page, 'Escape');
  await page.waitForFunction(() => document.querySelector('.squiggly-error')?.clientWidth < 45);
  await problems('1 error');
  await until(async () => {
    await press(page, 'Control+Period');
    await page.waitForSelector('.action-widget ::-p-text(Update import)', { timeout: 3000 });
    return true;
  });
  await press(page, 'Enter');
  await waitForText(page, 'import { doubled, limit }', EDITOR);
  await problems('0 errors');
});

test('goes to a definition, lists references, and renames across files', async () => {
  await press(page, 'Control+End');
  await press(page, 'Home');
  await press(page, 'F12');
  await waitForText(page, 'Twice as much', EDITOR);
  await whenPainted(page);
  await press(page, 'Shift+F12');
  await waitForText(page, 'doubled(limit)', '[role="option"]');
  await press(page, 'Escape');
  await page.waitForSelector(EDITOR);
  await press(page, 'F2');
  await page.waitForSelector('.rename-box input:focus');
  await page.keyboard.type('twice\n');
  await waitForText(page, 'function twice(', EDITOR);
  expect(readFileSync(join(root, 'main.ts'), 'utf8')).toContain('twice(limit)');
});

test('the Problems pane checks the whole project, and leads to the place', async () => {
  await press(page, 'Control+Shift+KeyM');
  await click(page, 'button', 'Check project');
  await page.locator('[aria-label="Problems"] ::-p-text(is not assignable)').click();
  await waitForText(page, '"three"', EDITOR);
});

test('opens a definition in a dependency, and one outside the project read-only', async () => {
  writeFiles(root, {
    'node_modules/dep/index.d.ts': 'export declare const fromDependency: string;\n',
    'uses.ts': 'import { fromDependency } from "dep";\nparseFloat(fromDependency);\n',
  });
  await showFile(berth, page, { projectId, path: 'uses.ts', line: 2, column: 15 });
  await press(page, 'F12');
  await waitForText(page, 'export declare const fromDependency', EDITOR);
  // The page shows a tab before the server knows, and its word on that would undo the next call.
  await until(async () => {
    const { layout, panes } = await berth.call('space_get', { spaceId });
    return panes.find(({ paneId }) => paneId === layout.recentPaneIds[0]).key.endsWith('index.d.ts');
  });
  await showFile(berth, page, { projectId, path: 'uses.ts', line: 2, column: 2 });
  await press(page, 'F12');
  await waitForText(page, 'declare function parseFloat', EDITOR);
  await waitForText(page, 'Outside the project, read-only');
  const unnamed = await berth.attempt('language_read_definition', { file: join(scratchFolder({ a: 'a' }), 'a') });
  expect(unnamed).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
});
