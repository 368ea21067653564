import { beforeAll, expect, test } from '@jest/globals';
import { openWorkbench, press, type Workbench } from '../e2e/testing/workbench.ts';
import { addModel } from '../server/features/model/testing/index.ts';
import { TestRepository } from '../server/testing/git.ts';
import { scratchFolder, startBerth, type TestBerth, until } from '../server/testing/index.ts';
import { startSite } from './testing/clients.ts';

/** It has no space or slash, so it fits in any name. Parsed as HTML, it becomes an element that nothing else makes. */
const marked = (what: string) => `<x-mark>${what}`;
const FILE = `${marked('file')}.ts`;
const NOTES = `${marked('notes')}.md`;
const SITE = `<title>${marked('title').replace('<', '&lt;')}</title>
<script>console.error('${marked('console')}'); fetch('/data')</script>`;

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

  page = await openWorkbench(berth, spaceId);
  await page.evaluate(() => {
    const note = () => document.querySelector('x-mark') && Object.assign(window, { wasParsed: true });
    new MutationObserver(note).observe(document, { childList: true, subtree: true });
    note();
  });
}, 300_000);

/** Waits until each is shown as text, and checks that nothing so far was parsed. */
async function expectAsText(within: string, ...names: string[]) {
  await until(async () => {
    const shown = await page.$$eval(within, (all) => all.map((each) => each.textContent).join());
    expect({ within, missing: names.filter((name) => !shown.includes(marked(name))) }).toEqual({ within, missing: [] });
    return true;
  });
  expect(await page.evaluate(() => 'wasParsed' in window)).toBe(false);
}

test('in the frame and the sidebar', async () => {
  await expectAsText('footer', 'branch');
  await expectAsText('header', 'project');
  const views = {
    files: ['file'],
    git: ['file'],
    checkpoints: ['checkpoint'],
    browser: ['title'],
    agents: ['message'],
  };
  for (const [view, names] of Object.entries(views)) {
    if (view !== 'files') await page.click(`aside [data-view="${view}"]`);
    await expectAsText('aside', ...names);
  }
  await page.click('aside [data-view="search"]');
  await page.locator('aside input, aside textarea').fill('x-mark');
  await expectAsText('aside', 'file', 'heading');
  await press(page, 'Control+KeyP');
  await page.waitForSelector('[role="dialog"] input:focus');
  await page.keyboard.type('mark');
  await expectAsText('[role="dialog"]', 'file', 'notes');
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
  await expectAsText(`[data-pane="${kind}"]`, ...names);
});

test("in the tabs, a page's console and a permission card", async () => {
  await berth.call('tab_show', { tabId: ids.tabId });
  await expectAsText('[role="tab"]', 'title', 'terminal');
  await page.locator('[data-pane="browser"] [aria-label^="Console"]').click();
  await expectAsText('[data-pane="browser"]', 'console');
  const agent = await berth.delegate(ids.projectId);
  const asking = agent.attempt('shell_run', { command: `echo '${marked('command')}'` });
  await expectAsText('body', 'command');
  await berth.answer(false);
  await asking;
  expect(page.errors).toEqual([]);
});

test('markup that is parsed would be noticed', async () => {
  await page.evaluate((html) => document.body.insertAdjacentHTML('beforeend', html), marked('parsed'));
  await expect(expectAsText('body')).rejects.toThrow();
});
