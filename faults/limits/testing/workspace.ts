import { TestRepository } from '../../../server/testing/git.ts';
import { until } from '../../../server/testing/index.ts';
import { counts, cuts, givesUp, KIB, MIB, manyFiles, refuses, type Scene, type Trial, text, times } from './trial.ts';

function repositoryOf({ root }: Scene): TestRepository {
  const repository = new TestRepository(root);
  repository.git('init', '--quiet');
  repository.identify();
  return repository;
}

const SKILL = (name: string, description = 'Does it'): string =>
  `---\nname: ${name}\ndescription: ${description}\n---\nDo it.`;
const splits = (depth: number): object =>
  depth === 0
    ? { groupId: 'group', paneIds: [], frontPaneId: 'none', size: 1 }
    : { direction: 'row', size: 1, children: [splits(depth - 1)] };

const EDITOR: Trial[] = [
  refuses('editor: A text file', 32 * MIB, ({ attempt, projectId, write }, size) => {
    write({ 'a.txt': text(size) });
    return attempt('workspace_read_file', { projectId, path: 'a.txt' });
  }),
  refuses(
    'editor: A text file',
    32 * MIB,
    ({ attempt, projectId }, size) => attempt('workspace_write_file', { projectId, path: 'a.txt', text: text(size) }),
    2.5,
  ),
  cuts('editor: One read by an agent', 256 * KIB, async ({ berth, projectId, write }, size) => {
    write({ 'a.txt': text(size) });
    return (await (await berth.delegate(projectId)).call('workspace_read_file', { projectId, path: 'a.txt' })).text
      .length;
  }),
  refuses('editor: Edits in one call, files in one patch', 1000, ({ attempt, projectId, write }, count) => {
    write({ 'a.txt': times(count, (index) => `<${index}>`).join('\n') });
    return attempt('workspace_edit_file', {
      projectId,
      path: 'a.txt',
      edits: times(count, (index) => ({ oldText: `<${index}>`, newText: 'new' })),
    });
  }),
  refuses('editor: Edits in one call, files in one patch', 1000, ({ attempt, projectId }, count) => {
    const patch = times(count, (index) => `--- /dev/null\n+++ b/${count}/${index}\n@@ -0,0 +1 @@\n+new\n`).join('');
    return attempt('workspace_apply_patch', { projectId, patch }, { timeoutMs: 200_000 });
  }),
  cuts('editor: The diff on a permission card', 200_000, async ({ berth, projectId }, size) => {
    const writing = (await berth.delegate(projectId)).attempt('workspace_write_file', {
      path: 'a.txt',
      text: `${'x'.repeat(999)}\n`.repeat(size / 1000),
    });
    const request = await berth.answer(false);
    await writing;
    return JSON.stringify(request.preview).length;
  }),
];

const FILES: Trial[] = [
  cuts('files: Search results', 20_000, async ({ call, projectId, write }, count) => {
    write({ 'a.txt': 'one\n'.repeat(count) });
    return (await call('workspace_search', { projectId, query: 'one', limit: 20_000 })).matches.length;
  }),
  cuts(
    'files: A line that can be shown as a result',
    64_000_000,
    async ({ call, projectId, write }, size) => {
      write({ 'a.txt': `one${'x'.repeat(size)}` });
      return (
        size * (await call('workspace_search', { projectId, query: 'one' }, { timeoutMs: 200_000 })).matches.length
      );
    },
    3,
  ),
  refuses('files: Occurrences in one replacement', 100_000, ({ attempt, projectId, write }, count) => {
    write({ 'a.txt': 'one\n'.repeat(count) });
    return attempt('workspace_replace', { projectId, query: 'one', replacement: 'two' });
  }),
  cuts('checkpoints: One file', 10 * MIB, async ({ call, projectId, write }, size) => {
    write({ 'a.txt': text(size) });
    return (await call('checkpoint_create', { projectId })).skipped.length ? 0 : size;
  }),
  cuts('projects: Folders that the picker lists at once', 200, async ({ call, root, write }, count) => {
    write(manyFiles(count, (index) => `${index}/a`));
    return (await call('project_browse', { path: root })).folders.length;
  }),
  cuts("projects: A manifest's size", 5 * MIB, async ({ call, projectId, write }, size) => {
    write({ 'package.json': JSON.stringify({ name: 'large', description: 'x'.repeat(size) }) });
    return (await call('project_inspect', { projectId })).name === 'large' ? size : 0;
  }),
  cuts(
    'projects: Packages in a monorepo',
    1000,
    async ({ call, projectId, write }, count) => {
      write({
        'package.json': '{"workspaces":["packages/*"]}',
        ...manyFiles(count, (index) => `packages/${index}/package.json`, '{}'),
      });
      return (await call('project_inspect', { projectId })).packages.length;
    },
    6,
  ),
  refuses('documents: Markdown', 1_000_000, ({ attempt, projectId }, size) =>
    attempt('document_export', {
      projectId,
      path: `${size}.docx`,
      markdown: `${'word '.repeat(199)}end\n\n`.repeat(size / 1000),
    }),
  ),
  cuts(
    'languages: A file that is analysed',
    4_000_000,
    async ({ call, projectId, write }, size) => {
      write({ 'a.json': JSON.stringify('x'.repeat(size)) });
      return (await call('workspace_diagnostics', { projectId, path: 'a.json' })).complete ? size : 0;
    },
    5,
  ),
  cuts('languages: References or symbols in one answer', 500, async ({ call, projectId, write }, count) => {
    write({ 'a.ts': `export let one = 1;\n${'one++;\n'.repeat(count - 1)}` });
    return (await call('workspace_references', { projectId, path: 'a.ts', line: 1, symbol: 'one' })).locations.length;
  }),
  refuses('languages: Wait for diagnostics', 600, ({ attempt, projectId }, waitSeconds) =>
    attempt('workspace_diagnostics', { projectId, waitSeconds }),
  ),
];

const GIT: Trial[] = [
  cuts(
    'git: Changed files listed',
    20_000,
    async (scene, count) => {
      repositoryOf(scene);
      scene.write(manyFiles(count, String));
      return (await scene.call('git_status', { projectId: scene.projectId })).files.length;
    },
    2,
  ),
  cuts('git: A file shown as a diff, or staged by the hunk', 5 * MIB, async (scene, size) => {
    repositoryOf(scene).commit('More', { 'a.txt': text(size) });
    const sides = await scene.call('git_read_sides', {
      projectId: scene.projectId,
      path: 'a.txt',
      from: 'HEAD',
      to: 'HEAD',
    });
    return JSON.stringify(sides.after).length;
  }),
  cuts('git: A unified diff from a tool', 100 * KIB, async (scene, size) => {
    repositoryOf(scene).commit('Empty', { 'a.txt': '', [size]: '' });
    scene.write({ 'a.txt': `${'x'.repeat(999)}\n`.repeat(Math.ceil(size / 1000)) });
    return (await scene.call('git_diff', { projectId: scene.projectId })).patch.length;
  }),
  refuses('git: Commits in one `git_log`', 1000, (scene, limit) => {
    repositoryOf(scene).commit('More', { [limit]: '' });
    return scene.attempt('git_log', { projectId: scene.projectId, limit });
  }),
];

const PROCESSES: Trial[] = [
  counts('run: Processes running at once', 64, ({ attempt, projectId }) =>
    attempt('shell_run', { projectId, command: 'sleep 600', waitSeconds: 0 }),
  ),
  cuts(
    'run: A log',
    2_000_000,
    async ({ call, projectId }, size) => {
      const { processId } = await call('shell_run', { projectId, command: `yes ${'x'.repeat(99)} | head -c ${size}` });
      const { position, text: kept } = await call('process_logs', { processId, lines: 100_000 });
      return size < 2_000_000 ? position : kept.length;
    },
    50,
  ),
  cuts(
    'run: Finished commands that are kept',
    20,
    async ({ call, projectId }, count) => {
      for (let run = 0; run < count; run++) await call('shell_run', { projectId, command: 'true' });
      return (await call('app_state', {})).counts.processes;
    },
    3,
  ),
  refuses('run: A command line', 40_000, ({ attempt, projectId }, size) =>
    attempt('shell_run', { projectId, command: `: ${'x'.repeat(size)}` }),
  ),
  cuts(
    "run: `shell_run`'s output",
    1_000_000,
    async ({ call, projectId }, size) =>
      (
        await call('shell_run', {
          projectId,
          command: `yes ${'x'.repeat(98)} | head -c ${size + 1}`,
          maxOutput: 1_000_000,
        })
      ).output.length,
    100,
  ),
  givesUp(
    'run: A wait',
    45,
    async ({ call, projectId }) =>
      () =>
        call('shell_run', { projectId, command: 'sleep 600' }),
  ),
  counts('terminal: Open terminals', 100, ({ attempt, projectId }) => attempt('terminal_create', { projectId })),
  cuts(
    'terminal: Closed terminals that can be reopened',
    10,
    async ({ call, attempt, projectId }, count) => {
      const terminals = [];
      while (terminals.length < count) terminals.push(await call('terminal_create', { projectId }));
      for (const terminal of terminals) await call('terminal_close', terminal);
      return (await Promise.all(terminals.map((terminal) => attempt('terminal_reopen', terminal)))).filter(
        ({ ok }) => ok,
      ).length;
    },
    3,
  ),
  refuses('terminal: Size', 1000, ({ attempt }, columns) =>
    attempt('terminal_create', { columns, rows: Math.floor(columns / 2) }),
  ),
  cuts('terminal: Scrollback', 50_000, async ({ call }, count) => {
    await call('settings_set', { key: 'terminal.scrollback', value: 50_000 });
    const { terminalId } = await call('terminal_create', {});
    await call('terminal_write', { terminalId, data: `seq ${count}; echo "the" "end"\r` });
    await call('terminal_wait', { terminalId, pattern: 'the end', waitSeconds: 200 });
    return (await call('terminal_read', { terminalId, scrollback: 50_000 })).text.split('\n').length;
  }),
  refuses('terminal: One `terminal_write`', 1_000_000, async ({ call, attempt }, size) => {
    const { terminalId } = await call('terminal_create', {});
    await call('terminal_write', { terminalId, data: 'stty -echo; echo "the" "start"; exec cat >/dev/null\r' });
    await call('terminal_wait', { terminalId, pattern: 'the start' });
    return attempt('terminal_write', { terminalId, data: text(size) });
  }),
];

const WORKBENCH: Trial[] = [
  counts('workbench: Tabs in a space', 1000, ({ attempt, spaceId }, index) =>
    attempt('space_open_pane', { spaceId, kind: 'editor', key: `${index}`, title: 'a' }),
  ),
  refuses(
    'workbench: Splits within splits',
    12,
    ({ attempt, spaceId }, depth) => attempt('space_arrange', { spaceId, root: splits(depth) }),
    100,
  ),
  refuses('workbench: Data stored with a tab', 64 * KIB, ({ attempt, spaceId }, size) =>
    attempt('space_open_pane', { spaceId, kind: 'editor', key: 'a', title: 'a', params: { data: 'x'.repeat(size) } }),
  ),
  refuses('workbench: Shortcuts for one command', 8, ({ attempt }, count) =>
    attempt('settings_set', {
      key: 'keyboard.shortcuts',
      value: { 'terminal.new': times(count, (index) => `Alt+F${1 + (index % 12)}`) },
    }),
  ),
  cuts(
    'debugging: Items shown of one collection',
    500,
    async ({ call, projectId }, count) => {
      for (let index = 0; index < count; index++)
        await call('grant_create', { projectId, kind: 'write', target: `${count}-${index}` });
      return (await call('app_state', { name: 'grants' })).items.length;
    },
    2,
  ),
  refuses('debugging: Log records', 5000, ({ attempt }, limit) => attempt('app_logs', { limit })),
  cuts('permissions: Waiting requests of one agent', 50, async ({ berth, call, projectId }, count) => {
    const agent = await berth.delegate(projectId);
    let refused = 0;
    for (let index = 0; index < count; index++)
      void agent.attempt('shell_run', { command: `echo ${index}` }).then(() => refused++);
    const waiting = async (): Promise<number> =>
      (await call('permission_list', {})).requests.filter(({ caller }) => caller.id === agent.clientId).length;
    await until(async () => (await waiting()) + refused === count);
    return waiting();
  }),
  cuts(
    'permissions: Audit records',
    50_000,
    async ({ call, attempt }, count) => {
      for (let sent = 0; sent < count; sent += 500) await Promise.all(times(500, () => attempt('app_health')));
      await call('audit_list', {});
      return (await call('audit_clear', {})).deleted;
    },
    2,
  ),
];

const SKILLS: Trial[] = [
  refuses('skills: A file of a skill', 256 * KIB, ({ attempt, projectId, write }, size) => {
    write({ '.agents/skills/one/SKILL.md': SKILL('one'), '.agents/skills/one/more.md': text(size) });
    return attempt('skill_load', { projectId, name: 'one', file: 'more.md' });
  }),
  cuts('skills: Skills in one folder', 500, async ({ call, projectId, write }, count) => {
    write(Object.fromEntries(times(count, (index) => [`.agents/skills/s${index}/SKILL.md`, SKILL(`s${index}`)])));
    return (await call('skill_list', { projectId })).skills.length;
  }),
  cuts('skills: A description', 1024, async ({ call, projectId, write }, size) => {
    write({ '.agents/skills/one/SKILL.md': SKILL('one', 'x'.repeat(size)) });
    return (await call('skill_list', { projectId })).skills[0]?.description.length ?? 0;
  }),
  cuts('skills: Files named when a skill is loaded', 100, async ({ call, projectId, write }, count) => {
    write({
      '.agents/skills/one/SKILL.md': SKILL('one'),
      ...manyFiles(count - 1, (index) => `.agents/skills/one/part${index}.md`),
    });
    // SKILL.md is one of them.
    return (await call('skill_load', { projectId, name: 'one' })).text.split(/part\d+\.md/).length;
  }),
];

export const WORKSPACE_TRIALS = [...EDITOR, ...FILES, ...GIT, ...PROCESSES, ...WORKBENCH, ...SKILLS];
