import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { BrowserPane } from '../../../e2e/testing/browser-pane.ts';
import { showFile } from '../../../e2e/testing/editor.ts';
import { runFromPalette, tab } from '../../../e2e/testing/shell.ts';
import { click, press, type Workbench, waitForText } from '../../../e2e/testing/workbench.ts';
import { pdfOf } from '../../../server/features/knowledge/testing/pdf.ts';
import { until } from '../../../server/testing/index.ts';
import { open } from './browser.ts';
import { repositoryOf } from './git.ts';
import { cuts, inWindow, MIB, manyFiles, type Scene, type Trial, times } from './trial.ts';

const countOf = (page: Workbench, selector: string): Promise<number> => page.$$eval(selector, (all) => all.length);

/** Gives a window a new project with so many tabs. */
async function withTabs<Value>(scene: Scene, count: number, work: (page: Workbench) => Promise<Value>): Promise<Value> {
  const files = manyFiles(count, (index) => `file${index}.txt`);
  const { spaceId } = await scene.berth.openProject(files);
  for (const key of Object.keys(files))
    await scene.call('space_open_pane', { spaceId, kind: 'editor', key, title: key });
  return inWindow({ ...scene, spaceId }, async (page) => {
    await page.waitForSelector(tab(`file${count - 1}.txt`));
    return work(page);
  });
}

const EDITOR: Trial[] = [
  cuts('editor: Markdown preview', MIB, async (scene, size) => {
    const { berth, projectId, write } = scene;
    const path = `${size}.md`;
    const section = `## Part\n\n${'Some *more* words, and `code` too. '.repeat(28)}\n\n`.padEnd(1000, '\n');
    write({ [path]: `${section.repeat(Math.ceil(size / 1000))}# The end` });
    return inWindow(scene, async (page) => {
      await showFile(berth, page, { projectId, path });
      await waitForText(page, '## Part', '.view-line');
      await click(page, 'radio', 'Source and preview');
      const shown = await page.waitForSelector('.markdown h1, ::-p-text(Too long to preview)', { timeout: 200_000 });
      return (await shown?.evaluate((each) => each.textContent)) === 'The end' ? size : 0;
    });
  }),
  {
    row: 'editor: PDF preview',
    run: (scene) =>
      inWindow(scene, async (page) => {
        const show = (path: string, content: Buffer): Promise<unknown> => {
          scene.write({ [path]: content });
          return scene.call('workspace_show_file', { projectId: scene.projectId, path });
        };
        await show('locked.pdf', pdfOf(['Locked'], { isEncrypted: true }));
        await waitForText(page, 'locked.pdf cannot be shown');
        await waitForText(page, 'password', '[data-pane="editor"]');
        for (const filter of ['JPXDecode', 'JBIG2Decode']) {
          await show(`${filter}.pdf`, pdfOf([`Beside ${filter}`], { imageFilter: filter }));
          await waitForText(page, `Beside ${filter}`, '.berth-pdf-text');
        }
      }),
  },
  {
    row: 'editor: Remembered cursor positions',
    limit: 200,
    run: (scene) =>
      inWindow(scene, async (page) => {
        const { berth, projectId } = scene;
        scene.write(manyFiles(260, (index) => `${index}.txt`, 'one\ntwo\nthree\n'));
        const visit = async (from: number, to: number): Promise<void> => {
          for (let index = from; index < to; index++)
            await showFile(berth, page, { projectId, path: `${index}.txt`, line: 3 });
          await page.reload();
          await page.waitForSelector('.view-line');
        };
        const expectLine = async (path: string, line: number): Promise<void> => {
          await showFile(berth, page, { projectId, path });
          // The column shows that the status bar speaks of this file, and not of the one before.
          await press(page, 'ArrowRight');
          await waitForText(page, `Ln ${line}, Col 2`, 'footer');
        };
        await visit(0, 200);
        await expectLine('0.txt', 3);
        await visit(200, 260);
        await expectLine('61.txt', 3);
        await expectLine('60.txt', 1);
      }),
  },
  cuts('git: Lines in the blame column', 20_000, async (scene, count) => {
    const path = `${count}.txt`;
    repositoryOf(scene).commit('More', { [path]: times(count, (line) => `line${line + 1}`).join('\n') });
    return inWindow(scene, async (page) => {
      await showFile(scene.berth, page, { projectId: scene.projectId, path, line: Math.min(count, 20_000) });
      await runFromPalette(page, 'Toggle file blame');
      await page.waitForSelector('.git-blame-column');
      const blamed = await page.$$eval('.view-line:has(.git-blame-column)', (all) =>
        all.map((line) => Number(/line(\d+)/.exec(line.textContent)?.[1])),
      );
      expect(Math.max(...blamed)).toBe(Math.min(count, 20_000));
      return Math.max(...blamed);
    });
  }),
];

const PANES: Trial[] = [
  cuts(
    'workbench: Closed tabs that a window can reopen',
    50,
    (scene, count) =>
      withTabs(scene, count, async (page) => {
        await runFromPalette(page, 'Close all tabs in the group');
        await page.waitForSelector('[role="tab"]', { hidden: true });
        for (let tries = 0; tries < count; tries++) await press(page, 'Alt+Shift+KeyW');
        // A window opens tabs in turn, so this one comes after all of those.
        await runFromPalette(page, 'Open settings');
        await page.waitForSelector(tab('Settings'));
        return countOf(page, '[role="tab"][aria-label^="file"]');
      }),
    3,
  ),
  cuts(
    'workbench: Rows in the palette',
    200,
    (scene, count) =>
      withTabs(scene, count, async (page) => {
        await press(page, 'Control+KeyP');
        await page.locator('[aria-label="Command palette"]:focus').fill('%');
        const rows = await until(async () => {
          const drawn = await countOf(page, '[role="option"]');
          return drawn > 100 ? drawn : 0;
        });
        await page.keyboard.type(`file${count - 1}`);
        await waitForText(page, `file${count - 1}.txt`, '[role="option"]');
        return rows;
      }),
    2,
  ),
  cuts('debugging: A result drawn in the panel', 200_000, (scene, size) =>
    inWindow(scene, async (page) => {
      scene.write({ 'a.txt': 'z'.repeat(size) });
      const sizeOf = (text: string): number => /z{9,}/.exec(text)?.[0].length ?? 0;
      await page
        .browserContext()
        .overridePermissions(scene.berth.instance.url, ['clipboard-read', 'clipboard-sanitized-write']);
      await runFromPalette(page, 'Open debug panel');
      await page.locator('[aria-label="Filter tools"]').fill('workspace_read_file');
      await press(page, 'Enter');
      await page.locator('form [aria-label="path"]').fill('a.txt');
      await click(page, 'button', 'Run tool');
      await page.locator('[aria-label="Copy result"]').click();
      await page.waitForSelector('[aria-label="Copied"]');
      expect(sizeOf(await page.evaluate(() => navigator.clipboard.readText()))).toBe(size);
      return sizeOf(await page.$eval('[aria-label="Result"]', (result) => result.textContent));
    }),
  ),
  cuts('attempts: Files in a comparison', 100, async (scene, count) => {
    const { call, model, projectId, spaceId } = scene;
    repositoryOf(scene).commit('More', { [count]: '' });
    const patch = times(count, (index) => `--- /dev/null\n+++ b/new/${index}\n@@ -0,0 +1 @@\n+new\n`).join('');
    model.script({ calls: [['workspace_apply_patch', { patch }]] });
    const task = { projectId, text: 'Go', models: ['test/scripted'], mode: 'auto' as const, wait: true };
    const [{ groupId }] = (await call('agent_attempts_run', task)).attempts;
    return inWindow(scene, async (page) => {
      await call('space_open_pane', { spaceId, kind: 'attempts', key: groupId, title: 'Go', focus: true });
      await page.waitForSelector('section[aria-label="Attempt 1"]');
      await click(page, 'radio', 'Changes');
      await page.waitForSelector('section[aria-label^="new/"]');
      const shown = await countOf(page, 'section[aria-label^="new/"]');
      if (shown < count) await waitForText(page, `to see all ${count} files`);
      return shown;
    });
  }),
  {
    row: 'browser: Upload from your machine',
    limit: 64 * MIB,
    run: (scene) =>
      inWindow(scene, async (page) => {
        const tabId = await open(scene, '<input id="up" type="file">');
        await scene.call('tab_show', { tabId });
        const pane = new BrowserPane(scene.berth, page, tabId);
        const upload = async (size: number): Promise<void> => {
          scene.write({ [size]: '' });
          truncateSync(join(scene.root, `${size}`), size);
          await pane.click('#up');
          const field = await page.waitForSelector('[role="alertdialog"] input[type="file"]');
          await field?.uploadFile(join(scene.root, `${size}`));
        };
        await upload(64 * MIB);
        await pane.sees('up.files[0]?.size', 64 * MIB);
        await page.waitForSelector('[role="alertdialog"]', { hidden: true });
        await upload(640 * MIB);
        await waitForText(page, 'up to 64 MB from your machine', '[data-toasts]');
      }),
  },
];

/** The limits that only a window shows. */
export const WINDOW_TRIALS = [...EDITOR, ...PANES];
