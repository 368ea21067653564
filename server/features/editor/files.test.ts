import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { createTwoFilesPatch } from 'diff';
import iconv from 'iconv-lite';
import { scratchFolder, startBerth, type TestBerth, writeFiles } from '../../testing/index.ts';

let berth: TestBerth;
let projectId: string;
let root: string;

function put(path: string, content: string | Uint8Array) {
  writeFiles(root, { [path]: content });
  return { projectId, path };
}
const onDisk = (path: string) => readFileSync(join(root, path), 'utf8');
const failure = (code: string, words: string) => ({
  ok: false,
  error: { code, message: expect.stringContaining(words) },
});
const swap = (oldText: string, newText: string) => ({ edits: [{ oldText, newText }] });

beforeAll(async () => {
  berth = await startBerth();
  ({ projectId, path: root } = await berth.openProject());
});

describe('reading', () => {
  test('takes a range of lines', async () => {
    const file = put('lines.txt', 'a\r\nb\r\nc\r\nd');
    expect(await berth.call('workspace_read_file', { ...file, startLine: 2, endLine: 3 })).toMatchObject({
      text: 'b\r\nc\r\n',
      endLine: 3,
      totalLines: 4,
      eol: 'crlf',
    });
    expect(await berth.attempt('workspace_read_file', { ...file, startLine: 9 })).toEqual(
      failure('VALIDATION_ERROR', 'ends at line 4'),
    );
  });

  test('says why a path gives no text', async () => {
    put('folder/data.bin', Buffer.from([1, 0, 2]));
    truncateSync(join(root, put('huge.log', '').path), 33 * 1024 * 1024);
    symlinkSync(scratchFolder({ secret: 'x' }), join(root, 'out'));
    execFileSync('mkfifo', [join(root, 'pipe')]);
    const read = (path: string) => berth.attempt('workspace_read_file', { projectId, path });
    expect(await read('none.txt')).toEqual(failure('NOT_FOUND', 'none.txt'));
    expect(await read('folder')).toEqual(failure('VALIDATION_ERROR', 'is a folder'));
    expect(await read('pipe')).toEqual(failure('VALIDATION_ERROR', 'pipe'));
    expect(await read('folder/data.bin')).toEqual(failure('VALIDATION_ERROR', 'binary'));
    expect(await read('huge.log')).toEqual(failure('LIMIT_EXCEEDED', '32 MiB'));
    expect(await read('out/secret')).toEqual(failure('PERMISSION_DENIED', 'outside the project'));
  });
});

describe('writing', () => {
  test.each([
    ['utf-8', false, 'naïve'],
    ['utf-8', true, 'naïve'],
    ['utf-16le', true, 'naïve 😀'],
    ['utf-16be', true, 'naïve 😀'],
    ['windows-1252', false, 'déjà vu – €5'],
    ['shift_jis', false, '日本語のコメント'],
  ])('one line of %s (BOM: %s) changes no other byte', async (charset, hasBom, words) => {
    const bytes = (middle: string) =>
      Buffer.from(iconv.encode(`${hasBom ? '\ufeff' : ''}${words}\r\n${middle}\nlast\r\nno newline`, charset));
    const file = put(`${charset} ${hasBom} é.txt`, bytes('one'));
    await berth.call('workspace_edit_file', { ...file, ...swap(`${words}\none`, `${words}\ntwo`) });
    expect(readFileSync(join(root, file.path))).toEqual(bytes('two'));
    await berth.call('workspace_write_file', { ...file, text: `${words}\nthree\nlast\nno newline` });
    expect(readFileSync(join(root, file.path))).toEqual(bytes('three'));
  });

  test('refuses a character that the encoding lacks, and remembers an encoding that the bytes no longer show', async () => {
    const file = put('legacy.txt', iconv.encode('こんにちは\n', 'shift_jis'));
    await berth.call('workspace_write_file', { ...file, text: 'plain\n' });
    expect(await berth.attempt('workspace_write_file', { ...file, text: 'plain\n😀\n' })).toEqual(
      failure('VALIDATION_ERROR', 'Shift JIS cannot hold "😀" (U+1F600) on line 2'),
    );
    expect(onDisk(file.path)).toBe('plain\n');
  });

  test('only one of several writes from the same version succeeds', async () => {
    const file = put('race.txt', 'base');
    const { version } = await berth.call('workspace_read_file', file);
    const results = await Promise.all(
      ['aaaa', 'bbbb', 'cccc', 'dddd'].map((text) =>
        berth.attempt('workspace_write_file', { ...file, text, baseVersion: version }),
      ),
    );
    expect(results.map((result) => (result.ok ? 'ok' : result.error.code)).sort()).toEqual([
      'CONFLICT',
      'CONFLICT',
      'CONFLICT',
      'ok',
    ]);
    expect(onDisk('race.txt')).toBe('abcd'[results.findIndex(({ ok }) => ok)]!.repeat(4));
  });

  test('keeps the mode and the link, and leaves a read-only file alone', async () => {
    chmodSync(join(root, put('run.sh', 'old').path), 0o775);
    symlinkSync('run.sh', join(root, 'alias.sh'));
    await berth.call('workspace_write_file', { projectId, path: 'alias.sh', text: 'new' });
    expect([
      onDisk('run.sh'),
      statSync(join(root, 'run.sh')).mode & 0o777,
      lstatSync(join(root, 'alias.sh')).isSymbolicLink(),
    ]).toEqual(['new', 0o775, true]);
    chmodSync(join(root, 'run.sh'), 0o444);
    expect(await berth.attempt('workspace_write_file', { projectId, path: 'run.sh', text: 'x' })).toEqual(
      failure('PERMISSION_DENIED', 'read-only'),
    );
    expect(onDisk('run.sh')).toBe('new');
  });

  test('a write that runs out of room leaves the old file whole, and nothing beside it', async () => {
    const cramped = await startBerth();
    const project = await cramped.openProject({ 'kept.txt': 'old' });
    execFileSync('python3', [
      '-c',
      `import resource as r; r.prlimit(${cramped.instance.pid}, r.RLIMIT_FSIZE, (4 << 20, 4 << 20))`,
    ]);
    const result = await cramped.attempt('workspace_write_file', {
      projectId: project.projectId,
      path: 'kept.txt',
      text: 'x'.repeat(5 << 20),
    });
    expect(result).toEqual(failure('TOOL_FAILED', 'kept.txt was not saved, and is as it was: it would be larger'));
    expect([readdirSync(project.path), readFileSync(join(project.path, 'kept.txt'), 'utf8')]).toEqual([
      ['kept.txt'],
      'old',
    ]);
  });

  test('a new file follows .editorconfig', async () => {
    put('win/.editorconfig', '[*.bat]\nend_of_line = crlf\ncharset = utf-8-bom\n');
    await berth.call('workspace_write_file', { projectId, path: 'win/new/go.bat', text: 'a\nb\n' });
    expect(onDisk('win/new/go.bat')).toBe('\ufeffa\r\nb\r\n');
    await berth.call('workspace_create', { projectId, path: 'win/empty.bat' });
    await berth.call('workspace_write_file', { projectId, path: 'win/empty.bat', text: 'a\n' });
    expect(onDisk('win/empty.bat')).toBe('\ufeffa\r\n');
  });

  test.each([
    ['made anew', ''],
    ['converted', 'café'],
  ])('a file that was %s does not fall back to its old encoding', async (name, content) => {
    const file = put(`${name}.html`, iconv.encode('café', 'windows-1252'));
    await berth.call('workspace_reopen_file', { ...file, encoding: 'windows-1252' });
    put(file.path, content);
    for (const text of ['plain', 'é 😀']) await berth.call('workspace_write_file', { ...file, text });
    expect(onDisk(file.path)).toBe('é 😀');
  });

  test("formats with the project's own Prettier and its settings", async () => {
    const file = put('app/code.ts', 'const a = "x"\r\nlet  b\r\n');
    expect(await berth.attempt('workspace_format_file', file)).toEqual(failure('NOT_FOUND', 'no Prettier'));
    put('app/.prettierrc', '{ "singleQuote": true }');
    mkdirSync(join(root, 'app/node_modules'));
    symlinkSync(resolve('node_modules/prettier'), join(root, 'app/node_modules/prettier'));
    await berth.call('workspace_format_file', file);
    expect(onDisk(file.path)).toBe("const a = 'x';\r\nlet b;\r\n");
    await berth.call('draft_write', { ...file, text: 'let  c' });
    await berth.call('draft_format', file);
    expect((await berth.call('draft_read', file)).text).toBe('let c;\n');
    expect(await berth.attempt('workspace_format_file', put('app/bad.ts', 'const = ;'))).toEqual(
      failure('TOOL_FAILED', '(1:7)'),
    );
  });
});

describe('editing and patching', () => {
  test('applies all edits or none, and names the one that does not fit', async () => {
    const file = put('edit.txt', 'one\ntwo\ntwo\n');
    const edit = (oldText: string, replaceAll = false) =>
      berth.attempt('workspace_edit_file', {
        ...file,
        edits: [
          { oldText: 'one', newText: '$&' },
          { oldText, newText: '2', replaceAll },
        ],
      });
    expect(await edit('three')).toEqual(failure('NOT_FOUND', 'Edit 2: oldText "three" is not in edit.txt'));
    expect(await edit('two')).toEqual(failure('CONFLICT', '"two" is not unique in edit.txt (lines 2, 3)'));
    expect(onDisk('edit.txt')).toBe('one\ntwo\ntwo\n');
    await edit('two', true);
    expect(onDisk('edit.txt')).toBe('$&\n2\n2\n');
  });

  test("applies git's diff of several files as one step, which can be undone", async () => {
    const before = { 'crlf é.txt': '\ufeffa\r\nb\r\n', 'gone.txt': 'bye\n', 'old.txt': '1\n2\n3\n4\n5\n' };
    const source = scratchFolder(before);
    const git = (...args: string[]) => execFileSync('git', args, { cwd: source, encoding: 'utf8', env: berth.env });
    git('init', '-q');
    git('add', '.');
    const tree = git('write-tree').trim();
    const after = { 'crlf é.txt': '\ufeffA\r\nb\r\n', 'lib/new.txt': 'no newline', 'moved.txt': '1\n2\n3\n4\n5\n6\n' };
    for (const path of Object.keys(before)) rmSync(join(source, path));
    writeFiles(source, after);
    git('add', '-A');
    const patch = git('diff', '--cached', '-M', tree);

    writeFiles(root, { ...before, 'old.txt': 'other\n' });
    expect(await berth.attempt('workspace_apply_patch', { projectId, patch })).toEqual(
      failure('CONFLICT', 'does not match old.txt'),
    );
    writeFiles(root, { 'old.txt': before['old.txt'] });
    const state = () =>
      Object.fromEntries(
        Object.keys({ ...before, ...after }).flatMap((path) =>
          existsSync(join(root, path)) ? [[path, onDisk(path)]] : [],
        ),
      );
    expect(state()).toEqual(before);
    const { groupId } = await berth.call('workspace_apply_patch', { projectId, patch });
    expect(state()).toEqual(after);
    await berth.call('history_undo', { groupId });
    expect(state()).toEqual(before);
  });

  test.each([
    ['a new file with CRLF', undefined, 'a\r\nb\r\n'],
    ['a new file with a byte order mark', undefined, '\ufeffa\n'],
    ['a change to LF', 'a\r\nb\r\n', 'a\nb\n'],
    ['a change to CRLF', 'a\nb\n', 'a\r\nb\r\n'],
    ['a byte order mark that goes', '\ufeffa\n', 'a\n'],
    ['a byte order mark that comes', 'a\n', '\ufeffa\n'],
    ['a CR within a line', 'a\rb\nc\n', 'a\rb\nd\n'],
    ['a byte order mark on a later line', 'a\n\ufeffb\n', 'A\n\ufeffb\n'],
  ])('a diff gives the very bytes of %s', async (name, before, after) => {
    const path = name.replaceAll(' ', '-');
    if (before !== undefined) put(path, before);
    const patch = createTwoFilesPatch(before === undefined ? '/dev/null' : path, path, before ?? '', after);
    await berth.call('workspace_apply_patch', { projectId, patch });
    expect(onDisk(path)).toBe(after);
  });

  test('a diff that was saved with CRLF, or made where files have it, leaves the endings of the file', async () => {
    const header = '--- a/lf.txt\n+++ b/lf.txt\n@@ -1,2 +1,2 @@\n';
    for (const start of [header, `\ufeff${header.replaceAll('\n', '\r\n')}`]) {
      put('lf.txt', 'a\nb\n');
      await berth.call('workspace_apply_patch', { projectId, patch: `${start} a\r\n-b\r\n+c\r\n` });
      expect(onDisk('lf.txt')).toBe('a\nc\n');
    }
  });

  test('a diff makes a script that can be run, and refuses to make a link', async () => {
    const adding = (path: string, mode: string) => ({
      projectId,
      patch: `diff --git a/${path} b/${path}\nnew file mode ${mode}\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`,
    });
    await berth.call('workspace_apply_patch', adding('added.sh', '100755'));
    expect(statSync(join(root, 'added.sh')).mode & 0o100).toBe(0o100);
    expect(await berth.attempt('workspace_apply_patch', adding('added-link', '120000'))).toEqual(
      failure('VALIDATION_ERROR', 'a link'),
    );
    expect(await berth.attempt('workspace_write_file', { projectId, path: 'added/', text: '' })).toEqual(
      failure('VALIDATION_ERROR', 'names a folder'),
    );
  });

  test.each([
    ['', 'VALIDATION_ERROR'],
    ['just words', 'VALIDATION_ERROR'],
    ['--- a/x\n+++ b/x\n@@ -1,5 +1,5 @@\n?\n', 'VALIDATION_ERROR'],
    ['--- /dev/null\n+++ b/../escape.txt\n@@ -0,0 +1 @@\n+x\n', 'PERMISSION_DENIED'],
  ])('refuses the patch %j', async (patch, code) => {
    expect(await berth.attempt('workspace_apply_patch', { projectId, patch })).toMatchObject({ error: { code } });
  });
});

describe('a delegate', () => {
  test('writes from the version that it last read or wrote', async () => {
    const agent = await berth.delegate(projectId, 'auto');
    const file = put('shared.txt', 'a\nb\n');
    await agent.call('workspace_read_file', file);
    await agent.call('workspace_write_file', { ...file, text: 'a\nc\n' });
    put('shared.txt', 'user\nc\n');
    expect(await agent.attempt('workspace_write_file', { ...file, text: 'lost' })).toEqual(
      failure('CONFLICT', 'changed on disk'),
    );
    await agent.call('workspace_edit_file', { ...file, ...swap('c', 'd') });
    expect(await agent.attempt('workspace_write_file', { ...file, text: 'lost' })).toEqual(
      failure('CONFLICT', 'changed on disk'),
    );
    expect((await agent.call('workspace_read_file', file)).text).toBe('user\nd\n');
    await agent.call('workspace_write_file', { ...file, text: 'informed' });
    expect(onDisk('shared.txt')).toBe('informed');
  });

  test('is asked about with the diff', async () => {
    const agent = await berth.delegate(projectId);
    const asking = agent.attempt('workspace_edit_file', {
      ...put('ask.txt', 'keep\r\nold\r\n'),
      ...swap('old', 'new'),
    });
    expect((await berth.answer(false)).preview.diff).toBe(
      '--- a/ask.txt\n+++ b/ask.txt\n@@ -1,2 +1,2 @@\n keep\n-old\n+new\n',
    );
    expect(await asking).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
    expect(onDisk('ask.txt')).toBe('keep\r\nold\r\n');
  });

  test('learns nothing of a secret file from an edit that does not fit, even through a link', async () => {
    const agent = await berth.delegate(projectId, 'auto');
    symlinkSync(put('.env', 'KEY=abc\n').path, join(root, 'plain.txt'));
    const guessing = agent.attempt('workspace_edit_file', { projectId, path: 'plain.txt', ...swap('KEY=x', '') });
    await berth.answer(false);
    expect(await guessing).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  });

  test('gets a long file in parts', async () => {
    const agent = await berth.delegate(projectId);
    const file = put('long.txt', `${'x'.repeat(1023)}\n`.repeat(300));
    expect(await agent.call('workspace_read_file', file)).toMatchObject({
      truncated: true,
      endLine: 256,
      totalLines: 300,
    });
    expect(await agent.call('workspace_read_file', { ...file, startLine: 257 })).toMatchObject({
      truncated: false,
      endLine: 300,
    });
  });
});

test('the command line writes and reads', async () => {
  await berth.cli(['workspace', 'write-file', '--path', 'cli.txt', '--text', 'from the shell'], { cwd: root });
  const { stdout } = await berth.cli(['workspace', 'read-file', '--path', 'cli.txt'], { cwd: root });
  expect(stdout).toContain('from the shell');
});
