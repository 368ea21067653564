import { expect } from '@jest/globals';
import { cuts, KIB, MIB, manyFiles, refuses, type Trial, text, times } from './trial.ts';

const SKILL = (name: string, description = 'Does it'): string =>
  `---\nname: ${name}\ndescription: ${description}\n---\nDo it.`;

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
  cuts("languages: Other files checked after an agent's edit", 25, async ({ berth, call }, count) => {
    const { projectId } = await berth.openProject({
      'tsconfig.json': '{}',
      'one.ts': 'export const one = 1;',
      ...manyFiles(count, (index) => `user${index}.ts`, "import { one } from './one';\nexport const two = one + 1;"),
    });
    await call('workspace_diagnostics', { projectId, waitSeconds: 200 });
    const agent = await berth.delegate(projectId, 'auto');
    const edits = [{ oldText: 'one', newText: 'other' }];
    const { newErrors = [] } = await agent.call('workspace_edit_file', { projectId, path: 'one.ts', edits });
    expect(newErrors.join().includes(`Not known for ${count - 25} other files`)).toBe(count > 25);
    const named = newErrors.filter((line) => line.startsWith('user')).length;
    return named + Number(/and (\d+) more/.exec(newErrors.join())?.[1] ?? 0);
  }),
  refuses('languages: Wait for diagnostics', 600, ({ attempt, projectId }, waitSeconds) =>
    attempt('workspace_diagnostics', { projectId, waitSeconds }),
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

export const WORKSPACE_TRIALS = [...EDITOR, ...FILES, ...SKILLS];
