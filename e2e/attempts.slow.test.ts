import { beforeAll, expect, test } from '@jest/globals';
import { APP, writeOwnName } from '../server/features/attempt/testing/app.ts';
import { addModel, type ScriptedModel } from '../server/features/model/testing/index.ts';
import { openRepository } from '../server/testing/git.ts';
import { startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { seriousFindings } from './testing/accessibility.ts';
import { runFromPalette, tabGroups } from './testing/shell.ts';
import { click, openWorkbench, type Workbench, waitForText } from './testing/workbench.ts';

let berth: TestBerth;
let model: ScriptedModel;
let page: Workbench;
let project: Awaited<ReturnType<typeof openRepository>>;

const column = (number: number) => `section[aria-label="Attempt ${number}"]`;
const merge = (number: number) => page.locator(`${column(number)} ::-p-aria([role="button"][name="Merge"])`).click();

beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
  model.otherwise = writeOwnName;
  project = await openRepository(berth, APP);
  await berth.call('settings_set', { key: 'models.default', value: 'test/red' });
  await berth.call('settings_set', { key: 'agents.mode', value: 'auto' });
  page = await openWorkbench(berth, project.spaceId);
});

test('attempts are started, compared, merged with a conflict, and cleaned up', async () => {
  await runFromPalette(page, 'Parallel attempts');
  await page.locator('::-p-aria([role="textbox"][name="Task"])').fill('Pick a colour for the heading');
  await click(page, 'button', 'Remove attempt 2');
  await click(page, 'button', 'Add a model or agent');
  await waitForText(page, 'scripted', '[role=option]');
  await page.keyboard.type('scripted');
  await page.keyboard.press('Enter');
  await waitForText(page, 'test/scripted', 'ol');
  await click(page, 'button', 'Start 2 attempts');
  await waitForText(page, 'Passed', column(1));
  await waitForText(page, 'Failed', column(2));
  for (const number of [1, 2]) await page.waitForSelector(`${column(number)} canvas`);
  await click(page, 'radio', 'Tests');
  await waitForText(page, 'grep red word.txt', column(2));
  await click(page, 'radio', 'Changes');
  await waitForText(page, 'scripted', `${column(2)} figure`);
  expect(await seriousFindings(page)).toEqual([]);

  await merge(1);
  await until(() => project.repository.read('word.txt') === 'red\n');
  await merge(2);
  await page.waitForSelector('[data-pane="git-conflict"]');
  await click(page, 'tab', 'Pick a colour for the heading');
  await click(page, 'button', 'Clean up');
  await click(page, 'button', 'Remove');
  await waitForText(page, 'The work is kept');
  expect((await berth.call('space_list', {})).spaces).toHaveLength(1);
  expect(page.errors).toEqual([]);
});

test("on a phone, the overview answers another space's worker, and leads to its tree", async () => {
  const { projectId } = await berth.openProject();
  const { agentId } = await berth.call('agent_create', { projectId, mode: 'ask' });
  const steps = [
    { id: 'write', task: 'Write the notes', tools: ['workspace_write_file'] },
    { id: 'check', task: 'Check the notes', after: ['write'] },
    { id: 'publish', task: 'Publish the notes', after: ['check'] },
  ];
  model.script(
    { calls: [['run_workers', { steps }]] },
    { calls: [['workspace_write_file', { path: 'notes.md', text: 'Notes' }]] },
    'Written.',
    { failure: { status: 400, message: 'Out of credit' } },
    'The notes are written, but not checked.',
  );
  for (const [key, placement] of [
    ['server.js', undefined],
    ['package.json', 'beside'],
  ] as const)
    await berth.call('space_open_pane', { spaceId: project.spaceId, kind: 'editor', key, title: key, placement });
  await until(async () => (await tabGroups(page)).length > 1);
  await page.setViewport({ width: 390, height: 800 });
  await runFromPalette(page, 'Overview of all agents');
  await berth.call('agent_send', { agentId, text: 'Take notes' });
  await waitForText(page, 'Leave to', '[data-pane="agent-overview"]');
  const allow = await page.waitForSelector('[data-pane="agent-overview"] ::-p-text(Allow once)');
  await page.waitForFunction(() => document.querySelector('[data-pane="agent-overview"]')!.clientWidth > 300);
  expect(await allow!.isIntersectingViewport({ threshold: 0.99 })).toBe(true);
  await page.locator('[data-pane="agent-overview"] ::-p-text(Allow once)').click();
  await waitForText(page, '1 done');
  await page.locator('[data-pane="agent-overview"] ::-p-text(Take notes)').click();
  await waitForText(page, 'Out of credit', '[aria-label=Workers] li li');
  await waitForText(page, 'Skipped', '[aria-label=Workers] li li li');
  expect(page.errors).toEqual([]);
});
