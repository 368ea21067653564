import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { pdfOf } from '../server/features/knowledge/testing/pdf.ts';
import { addModel, type ScriptedModel } from '../server/features/model/testing/index.ts';
import { defer, scratchFolder, startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { runFromPalette, tab } from './testing/shell.ts';
import { click, openWorkbench, press, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let model: ScriptedModel;
let page: Workbench;
let projectId: string;

beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
  await berth.call('settings_set', { key: 'models.default', value: 'test/scripted' });
  const project = await berth.openProject({
    'src/upload.ts':
      '/** Tries again after a pause. */\nexport function retryFailedUpload() {\n  return backOff(send);\n}\n',
    'scan.pdf': pdfOf(['']),
  });
  projectId = project.projectId;
  page = await openWorkbench(berth, project.spaceId);
});

test('a document is added, searched with the code, and cited in an answer whose links open the sources', async () => {
  await click(page, 'button', 'Knowledge');
  await waitForText(page, 'it looks scanned');
  await click(page, 'button', 'Add to library');
  const [chooser] = await Promise.all([page.waitForFileChooser(), click(page, 'menuitem', 'Files…')]);
  await chooser.accept([
    join(scratchFolder({ 'Guide.pdf': pdfOf(['Welcome', 'Retry an upload twice']) }), 'Guide.pdf'),
  ]);
  await waitForText(page, 'Guide.pdf', '[aria-label="Library"]');
  expect(await seriousFindings(page)).toEqual([]);

  await page.locator('[aria-label="Search by meaning"]').fill('retry failed uploads');
  await waitForText(page, 'page 2', '[aria-label="Passages"]');
  await press(page, 'ArrowDown');
  await press(page, 'Enter');
  await page.waitForSelector(tab('upload.ts'));

  model.script('It backs off [1], and tries twice [2].');
  await click(page, 'button', 'Answer from the sources');
  await click(page, 'link', '[2]');
  await waitForText(page, 'Retry an upload twice', '[aria-label="Text of Guide.pdf"] .bg-selected');
  expect(await seriousFindings(page)).toEqual([]);
  expect(page.errors).toEqual([]);
});

test('a browser tab is saved and found', async () => {
  const site = createServer((_, response) =>
    response
      .setHeader('content-type', 'text/html')
      .end('<title>Tides / FAQ</title><main><p>Neap tides are weak.</p></main>'),
  );
  await once(site.listen(0, '127.0.0.1'), 'listening');
  defer(() => site.close().closeAllConnections());
  await berth.call('browser_open', { projectId, url: `http://127.0.0.1:${site.address().port}/` });
  await page.locator(tab('Tides / FAQ')).click();
  await runFromPalette(page, 'Save this page');
  await click(page, 'button', 'To this project');
  await waitForText(page, 'Saved Tides FAQ.md', '[data-toasts]');
  await page.locator('[aria-label="Search by meaning"]').fill('neap');
  await waitForText(page, 'Neap tides are weak.', '[aria-label="Passages"]');
});

test('a fact is learned, shown with its source, edited and deleted', async () => {
  await runFromPalette(page, 'Show memory');
  await click(page, 'button', 'Learn from conversations');
  await waitForText(page, 'After each turn');
  const fact = { kind: 'decision', subject: 'API', relation: 'runs on', object: 'Fly', quote: 'API on Fly' };
  model.script('Fine.', JSON.stringify({ facts: [fact] }));
  const { agentId } = await berth.call('agent_create', { projectId, title: 'Hosting' });
  await berth.call('agent_send', { agentId, text: 'Put the API on Fly', wait: true });
  await waitForText(page, '“API on Fly”');
  expect(await seriousFindings(page)).toEqual([]);
  await click(page, 'button', 'Edit: API runs on Fly');
  await page.locator('[role="dialog"] [name="object"]').fill('Render');
  await press(page, 'Enter');
  await page.waitForSelector('[role="dialog"]', { hidden: true });
  await click(page, 'button', 'Delete: API runs on Render');
  await click(page, 'button', 'Delete');
  await until(async () => (await berth.call('memory_facts', { projectId })).facts.length === 0);
  expect(page.errors).toEqual([]);
});
