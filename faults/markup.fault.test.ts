import { beforeAll, expect, test } from '@jest/globals';
import { showFile } from '../e2e/testing/editor.ts';
import { click, press, type Workbench } from '../e2e/testing/workbench.ts';
import { addModel } from '../server/features/model/testing/index.ts';
import { TestRepository } from '../server/testing/git.ts';
import { scratchFolder, startBerth, type TestBerth } from '../server/testing/index.ts';
import { startSite } from './testing/clients.ts';
import { expectAsText, marked, openWatchedWorkbench } from './testing/markup.ts';

const FILE = `${marked('file')}.ts`;
const NOTES = `${marked('notes')}.md`;
const SITE = `<title>${marked('title').replace('<', '&lt;')}</title>
<script>console.error('${marked('console')}'); fetch('/data', { method: 'POST', headers: { note: '${marked('header')}' }, body: '${marked('body')}' })</script>`;

let berth: TestBerth;
let page: Workbench;
let ids: Record<string, string>;

beforeAll(async () => {
  berth = await startBerth();
  // Terminals and logs are then drawn as elements, not on a canvas.
  await berth.call('settings_set', { key: 'terminal.gpu', value: false });
  const repository = new TestRepository(`${scratchFolder({ [`${marked('project')}/a`]: '' })}/${marked('project')}`);
  repository.git('init', '--quiet', `--initial-branch=${marked('branch')}`);
  repository.identify();
  repository.commit(marked('commit'), { [FILE]: '', [NOTES]: `# \`${marked('heading')}\`\n\n${marked('html')}\n` });
  const { projectId, spaceId } = await berth.call('project_open', { path: repository.path });
  const { checkpointId } = await berth.call('checkpoint_create', { projectId, label: marked('checkpoint') });
  const model = await addModel(berth);
  const write = { path: FILE, text: `export const one: 1 = '${marked('code')}';\n` };
  model.script(
    { calls: [['workspace_write_file', write]] },
    { reasoning: marked('thought'), text: `${marked('reply')} and [${marked('link')}](a)` },
  );
  const { agentId } = await berth.call('agent_create', { projectId, model: 'test/scripted', mode: 'auto' });
  await berth.call('agent_send', { agentId, text: marked('message'), wait: true });
  await berth.call('memory_add', { projectId, kind: 'entity', subject: marked('fact'), relation: 'is', object: 'so' });
  const { terminalId } = await berth.call('terminal_create', { projectId, name: marked('terminal') });
  await berth.call('configuration_save', {
    projectId,
    name: marked('script'),
    command: `echo '${marked('log')}'; sleep 600`,
  });
  await berth.call('terminal_write', { terminalId, data: 'pwd\r' });
  const { processId } = await berth.call('project_run', { projectId, name: marked('script') });
  const { tabId } = await berth.call('browser_open', { projectId, url: await startSite(SITE) });
  const commit = repository.git('rev-parse', 'HEAD').trim();
  const review = `${agentId}/${(await berth.call('agent_read', { agentId })).entries.at(-1).seq}`;
  ids = { review, projectId, spaceId, checkpointId, agentId, terminalId, processId, tabId, commit };

  page = await openWatchedWorkbench(berth, spaceId);
}, 300_000);

test('in the frame and the sidebar', async () => {
  await expectAsText(page, 'footer', 'branch');
  await expectAsText(page, 'header', 'project');
  const views = {
    files: ['file'],
    git: ['file'],
    checkpoints: ['checkpoint'],
    browser: ['title'],
    agents: ['message'],
  };
  for (const [view, names] of Object.entries(views)) {
    if (view !== 'files') await page.click(`aside [data-view="${view}"]`);
    await expectAsText(page, 'aside', ...names);
  }
  await page.click('aside [data-view="search"]');
  await page.locator('aside input, aside textarea').fill('x-mark');
  await expectAsText(page, 'aside', 'file', 'heading');
  await press(page, 'Control+KeyP');
  await page.waitForSelector('[role="dialog"] input:focus');
  await page.keyboard.type('mark');
  await expectAsText(page, '[role="dialog"]', 'file', 'notes');
  await press(page, 'Escape');
});

test.each([
  ['editor', () => FILE, ['code']],
  ['problems', () => 'problems', ['file', 'code']],
  ['history', () => '.', ['file']],
  ['git-diff', () => `unstaged:${FILE}`, ['code']],
  ['git-log', () => '.', ['commit', 'branch']],
  ['git-commit', () => ids.commit, ['commit', 'file']],
  ['checkpoint', () => ids.checkpointId, ['file']],
  ['process', () => ids.processId, ['log']],
  ['agent', () => ids.agentId, ['message', 'reply', 'link', 'file']],
  ['agent-review', () => ids.review, ['file', 'code']],
  ['agent-overview', () => 'all', ['message']],
  ['memory', () => 'memory', ['fact']],
  ['browser-history', () => 'history', ['title']],
  ['terminal', () => ids.terminalId, ['project']],
  ['audit', () => 'audit', []],
])('in the %s pane', async (kind, key, names) => {
  await berth.call('space_open_pane', { spaceId: ids.spaceId, kind, key: key(), title: marked('tab'), focus: true });
  await page.waitForSelector(`[data-pane="${kind}"]`);
  await expectAsText(page, `[data-pane="${kind}"]`, ...names);
});

test("in the tabs, a page's console and requests, and a permission card", async () => {
  await berth.call('tab_show', { tabId: ids.tabId });
  await expectAsText(page, '[role="tab"]', 'title', 'terminal');
  await page.locator('[data-pane="browser"] [aria-label^="Console"]').click();
  await expectAsText(page, '[data-pane="browser"]', 'console');
  await click(page, 'radio', 'Network');
  await page.locator('[aria-label="Requests"] ::-p-text(/data)').click();
  await expectAsText(page, '[aria-label="Request details"]', 'header', 'body', 'console');
  const agent = await berth.delegate(ids.projectId);
  const asking = agent.attempt('shell_run', { command: `echo '${marked('command')}'` });
  await expectAsText(page, 'body', 'command');
  await berth.answer(false);
  await asking;
  expect(page.errors).toEqual([]);
});

test("in a Markdown file's preview", async () => {
  await showFile(berth, page, { projectId: ids.projectId, path: NOTES });
  await click(page, 'radio', 'Source and preview');
  await expectAsText(page, '[data-pane="editor"] .markdown', 'heading', 'html');
});

test('in the knowledge view and a document', async () => {
  const name = `${marked('document')}.txt`;
  await berth.call('knowledge_upload', { projectId: ids.projectId, name, data: btoa(`Tides ${marked('passage')}`) });
  await page.click('aside [data-view="knowledge"]');
  await expectAsText(page, 'aside', 'document');
  await page.locator('[aria-label="Search by meaning"]').fill('tides');
  await expectAsText(page, '[aria-label="Passages"]', 'document', 'passage');
  await page.locator('[aria-label="Passages"] ::-p-text(document)').click();
  await expectAsText(page, '[data-pane] [aria-label^="Text of"]', 'passage');
});

test('in a comparison of attempts', async () => {
  const { projectId, spaceId } = ids;
  const model = await addModel(berth, marked('provider'));
  const write = { path: marked('added'), text: marked('change') };
  model.script({ calls: [['workspace_write_file', write]] }, marked('report'));
  await berth.call('configuration_save', {
    projectId,
    name: 'test',
    command: `printf '<x-%s>printed' mark # ${marked('test')}`,
  });
  const task = { projectId, text: marked('task'), models: [`${marked('provider')}/scripted`], mode: 'auto' as const };
  const [{ groupId }] = (await berth.call('agent_attempts_run', { ...task, wait: true })).attempts;
  await berth.call('space_open_pane', { spaceId, kind: 'attempts', key: groupId, title: 'Attempts', focus: true });
  const pane = '[data-pane="attempts"]';
  await expectAsText(page, pane, 'task', 'provider');
  await click(page, 'radio', 'Changes');
  await expectAsText(page, pane, 'added', 'change');
  await click(page, 'radio', 'Tests');
  await expectAsText(page, pane, 'test', 'printed');
});

test('markup that is parsed would be noticed', async () => {
  await page.evaluate((html) => document.body.insertAdjacentHTML('beforeend', html), marked('parsed'));
  await expect(expectAsText(page, 'body')).rejects.toThrow();
});
