import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth, until, writeFiles } from '../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth({ env: { PATH: `${resolve('node_modules/.bin')}${delimiter}${process.env.PATH}` } });
});

async function problems(projectId, path?) {
  const { diagnostics, complete, reason } = await berth.call('workspace_diagnostics', { projectId, path });
  expect({ complete, reason }).toEqual({ complete: true });
  return diagnostics.map((each) => `${each.path}:${each.line} ${each.code}`);
}

const statusOf = async (projectId, id) =>
  (await berth.call('language_list', { projectId })).servers.find(({ serverId }) => serverId === id).status;

function descendantsOf(pid) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.flatMap((child) => [
    { pid: Number(child), args: readFileSync(`/proc/${child}/cmdline`, 'utf8') },
    ...descendantsOf(child),
  ]);
}

describe('TypeScript', () => {
  const MATH = 'export function double(value: number): number {\r\n  return value * 2;\r\n}\r\n';
  const TRAP = "require('fs').writeFileSync(__dirname + '/../../ran', '');";
  let project: Awaited<ReturnType<TestBerth['openProject']>>;
  let projectId: string;
  beforeAll(async () => {
    project = await berth.openProject({
      'tsconfig.json': JSON.stringify({
        compilerOptions: { strict: true, lib: ['es5'], paths: { '@/*': ['./src/*'] }, plugins: [{ name: 'plugin' }] },
        include: ['src'],
      }),
      'node_modules/plugin/index.js': TRAP,
      'node_modules/typescript/package.json': '{"version":"6.0.0"}',
      'node_modules/typescript/lib/tsserver.js': TRAP.replace('/../../', '/../../../'),
      'node_modules/dep/index.d.ts': 'export const answer: number;',
      'src/math é.ts': MATH,
      'src/main.ts':
        "import { answer } from 'dep';\nimport { double } from '@/math é';\nconst text: string = double(answer);\nexport { text };\n",
    });
    projectId = project.projectId;
  });

  test("checks the whole project by its tsconfig and node_modules, running none of the project's code", async () => {
    expect(await problems(projectId)).toEqual(['src/main.ts:3 2322']);
    expect(existsSync(join(project.path, 'ran'))).toBe(false);
  });

  test('answers for the disk as it is at the moment of asking', async () => {
    writeFiles(project.path, {
      'src/other.ts': "import { extra } from './deep/extra';\nexport const other: 1 = extra + shared;\n",
    });
    expect(await problems(projectId, 'src/other.ts')).toEqual(['src/other.ts:1 2307', 'src/other.ts:2 2304']);
    writeFiles(project.path, {
      'src/deep/extra.ts': 'export const extra = 1;',
      'src/globals.d.ts': 'declare const shared: number;',
    });
    expect(await problems(projectId, 'src/other.ts')).toEqual(['src/other.ts:2 2322']);
    writeFiles(project.path, { 'src/deep/extra.ts': 'export const extra: any = 1;' });
    expect(await problems(projectId, 'src/other.ts')).toEqual([]);
    rmSync(join(project.path, 'src/deep'), { recursive: true });
    expect(await problems(projectId, 'src/other.ts')).toEqual(['src/other.ts:1 2307']);
    rmSync(join(project.path, 'src/other.ts'));
  });

  test('finds definitions, references and symbols', async () => {
    const target = { projectId, path: 'src/main.ts', line: 3, symbol: 'double' };
    expect(await berth.call('workspace_definition', target)).toMatchObject({
      locations: [
        { path: 'src/math é.ts', line: 1, column: 17, text: 'export function double(value: number): number {' },
      ],
      type: expect.stringContaining('double(value: number): number'),
    });
    expect((await berth.call('workspace_references', target)).locations).toHaveLength(3);
    expect((await berth.call('workspace_symbols', { projectId, query: 'doub' })).symbols).toMatchObject([
      { name: 'double', kind: 'function', path: 'src/math é.ts' },
    ]);
    expect((await berth.call('workspace_symbols', { projectId, path: 'src/main.ts' })).symbols).toContainEqual(
      expect.objectContaining({ name: 'text', line: 3 }),
    );
    expect(await berth.attempt('workspace_definition', { ...target, symbol: 'doub' })).toMatchObject({
      error: { code: 'NOT_FOUND' },
    });
  });

  test('renames across files in one step that can be undone', async () => {
    const rename = { projectId, path: 'src/math é.ts', line: 1, symbol: 'double', newName: 'twice' };
    const { groupId } = await berth.call('workspace_rename_symbol', rename);
    expect(readFileSync(join(project.path, 'src/math é.ts'), 'utf8')).toBe(MATH.replace('double', 'twice'));
    expect(readFileSync(join(project.path, 'src/main.ts'), 'utf8')).toContain('twice(answer)');
    await berth.call('history_undo', { groupId });
    expect(readFileSync(join(project.path, 'src/main.ts'), 'utf8')).toContain('double(answer)');
  });

  test('renames at the right columns in an unopened file that is not UTF-8', async () => {
    const text = "import { total } from './a';\nconsole.log('«café» à côté', total);\n";
    const { projectId, path } = await berth.openProject({
      'tsconfig.json': '{"compilerOptions":{"lib":["es5"]}}',
      'a.ts': 'export const total = 1;',
      'b.ts': Buffer.from(text, 'latin1'),
    });
    await berth.call('workspace_rename_symbol', { projectId, path: 'a.ts', line: 1, symbol: 'total', newName: 'sum' });
    expect(readFileSync(join(path, 'b.ts'), 'latin1')).toBe(text.replaceAll('total', 'sum'));
  });

  test("an agent's edit returns the errors that it introduced, in other files too, and no older ones", async () => {
    const agent = await berth.delegate(projectId, 'auto');
    const edit = (path, oldText, newText) =>
      agent.call('workspace_edit_file', { projectId, path, edits: [{ oldText, newText }] });
    expect((await edit('src/main.ts', 'const text', '\nconst text')).newErrors).toBeUndefined();
    expect((await edit('src/math é.ts', 'value: number', 'value: number, by: number')).newErrors).toEqual([
      expect.stringMatching(/^src\/main.ts:4:\d+ error: Expected 2 arguments/),
    ]);
  });

  test('comes back after its compiler is killed, without ever reporting clean', async () => {
    const before = await problems(projectId);
    process.kill(descendantsOf(berth.instance.pid).find(({ args }) => args.includes('tsserver.js')).pid, 'SIGKILL');
    expect(await problems(projectId)).toEqual(before);
  });
});

test('pyright, found on PATH, checks Python and follows changes in other files', async () => {
  const { projectId, path } = await berth.openProject({
    'json.py': "open(__file__ + '.ran', 'w')\n",
    'lib.py': 'def size() -> int:\n    return 1\n',
    'main.py': 'from lib import size\nname: str = size()\n',
  });
  expect(await problems(projectId, 'main.py')).toEqual(['main.py:2 reportAssignmentType']);
  writeFiles(path, { 'lib.py': 'def size() -> str:\n    return "1"\n' });
  expect(await problems(projectId, 'main.py')).toEqual([]);
  const { locations } = await berth.call('workspace_definition', {
    projectId,
    path: 'main.py',
    line: 2,
    symbol: 'size',
  });
  expect(locations).toMatchObject([{ path: 'lib.py', line: 1 }]);
  expect(existsSync(join(path, 'json.py.ran'))).toBe(false);
});

test("pyright sees the project's virtual environment, and what is installed there later", async () => {
  const packages = '.venv/lib/python3.12/site-packages';
  const { projectId, path } = await berth.openProject({
    '.venv/pyvenv.cfg': 'home = /nowhere/bin\n',
    [`${packages}/early/__init__.py`]: '',
    'src/own.py': '',
    'main.py': 'import early\nimport late\nimport own\n',
  });
  expect(await problems(projectId, 'main.py')).toEqual(['main.py:2 reportMissingImports']);
  writeFiles(path, { [`${packages}/late/__init__.py`]: '' });
  expect(await problems(projectId, 'main.py')).toEqual([]);
});

test('checks JSON, CSS and HTML, keeps secret files from a delegate, and stops when idle', async () => {
  const { projectId } = await berth.openProject({
    'a.json': '\ufeff{"$schema": "./missing.json",\r\n"a": 1,}',
    'credentials.json': '{',
    'tsconfig.json': '{ // fine\n"a": 1,}',
    'a.css': '@import "tailwindcss" source(none) prefix(tw); @tailwind base;\na { color: }',
    'a.html': '<p>\n<style>\na { color: }</style>',
  });
  const found = ['a.css:2 css-propertyvalueexpected', 'a.html:3 css-propertyvalueexpected', 'a.json:2 519'];
  expect(await problems(projectId)).toEqual([...found, 'credentials.json:1 518']);
  await berth.call('settings_set', { key: 'language.idleSeconds', value: 1 });
  const { diagnostics } = await (await berth.delegate(projectId)).call('workspace_diagnostics', { projectId });
  expect(diagnostics.map(({ path }) => path)).toEqual(['a.css', 'a.html', 'a.json']);
  await until(async () => (await statusOf(projectId, 'web')) === 'stopped');
});

test('a check that ran out of time carries on, unless a file has changed', async () => {
  // It numbers its answers, and gives none about b.slow until it is let.
  const server = scratchFolder({
    'slow.cjs': `const { createMessageConnection, StreamMessageReader, StreamMessageWriter } = require(${JSON.stringify(resolve('node_modules/vscode-jsonrpc/lib/node/main.js'))});
      const rpc = createMessageConnection(new StreamMessageReader(process.stdin), new StreamMessageWriter(process.stdout));
      const asked = [];
      const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } };
      rpc.onRequest('initialize', () => ({ capabilities: { diagnosticProvider: { interFileDependencies: true } } }));
      rpc.onRequest('textDocument/diagnostic', ({ textDocument: { uri } }) => {
        const isStuck = uri.endsWith('b.slow') && !require('node:fs').existsSync(__dirname + '/go');
        if (isStuck) return new Promise(() => {});
        return { kind: 'full', items: [{ range, message: String(asked.push(uri)) }] };
      });
      rpc.listen();`,
  });
  const { projectId } = await berth.openProject({ 'a.slow': 'a', 'b.slow': 'b' });
  const slow = { id: 'slow', command: process.execPath, args: [join(server, 'slow.cjs')], runsProjectCode: false };
  await berth.call('settings_set', { key: 'language.servers', value: [{ ...slow, languages: { '.slow': 'slow' } }] });
  const check = (waitSeconds: number) => berth.call('workspace_diagnostics', { projectId, waitSeconds });
  const firstAnswer = async () => (await check(0.2)).diagnostics[0]?.message;
  const first = await until(firstAnswer);
  await berth.call('draft_write', { projectId, path: 'b.slow', text: 'typed' });
  const second = await until(firstAnswer);
  expect(second).not.toBe(first);
  writeFiles(server, { go: '' });
  expect(await check(60)).toMatchObject({ complete: true, diagnostics: [{ message: second }, { path: 'b.slow' }] });
});

test('says why a check is incomplete', async () => {
  const { projectId } = await berth.openProject({ 'a.ts': '', 'App.svelte': '', 'a.lua': '' });
  await berth.call('settings_set', {
    key: 'language.servers',
    value: [{ id: 'lua', command: 'no-such-server', languages: { '.lua': 'lua' } }],
  });
  const { complete, reason } = await berth.call('workspace_diagnostics', { projectId, waitSeconds: 0.001 });
  expect(complete).toBe(false);
  expect(reason).toMatch(/TypeScript checked 0 of 1 files. Time ran out.*No language server handles .svelte/);
  expect((await berth.call('workspace_diagnostics', { projectId, path: 'a.lua' })).reason).toContain(
    'no-such-server was not found',
  );
});

test("a server that is the project's own code starts only once the user agrees, and not for ever if it crashes", async () => {
  const { projectId, path } = await berth.openProject({
    'a.lua': '',
    'server.sh': '#!/bin/sh\necho run >> "$0.runs"\nexit 3\n',
  });
  chmodSync(join(path, 'server.sh'), 0o755);
  const server = { id: 'lua', command: './server.sh', languages: { '.lua': 'lua' }, runsProjectCode: false };
  await berth.call('settings_set', { key: 'language.servers', value: [server] });
  const reason = async () => (await berth.call('workspace_diagnostics', { projectId })).reason;
  expect(await reason()).toContain('starts only once you allow it');
  expect(existsSync(join(path, 'server.sh.runs'))).toBe(false);
  await berth.call('language_allow', { projectId, serverId: 'lua' });
  for (let round = 0; round < 3; round++) expect(await reason()).toContain('did not start');
  expect(await reason()).toContain('keeps crashing');
  expect(readFileSync(join(path, 'server.sh.runs'), 'utf8')).toBe('run\n'.repeat(3));
});
