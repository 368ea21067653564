import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { startBerth, type TestBerth } from '../../../testing/index.ts';

let berth: TestBerth;
beforeAll(async () => {
  berth = await startBerth();
});

async function open(files) {
  const { projectId, path } = await berth.openProject(files);
  return {
    projectId,
    read: (name) => readFileSync(join(path, name)),
    places: async (query, options = {}) =>
      (await berth.call('workspace_search', { projectId, query, ...options })).matches.map(
        (each) => `${each.path}:${each.line}`,
      ),
  };
}

test('finds text by case, word, expression and glob, leaving out ignored files', async () => {
  const { places } = await open({
    '.gitignore': 'gen\n*.min.ts',
    '.github/ci.yml': 'cat',
    'gen/a.ts': 'cat',
    'node_modules/a.js': 'cat',
    'src/a.ts': 'Cat\r\nconcat(a.b)\r\n-cat\r\n',
    'src/b.min.ts': 'cat',
    'image.bin': Buffer.from('\0cat'),
  });
  expect(await places('cat')).toEqual(['.github/ci.yml:1', 'src/a.ts:1', 'src/a.ts:2', 'src/a.ts:3']);
  expect(await places('Cat', { matchCase: true })).toEqual(['src/a.ts:1']);
  expect(await places('cat', { wholeWord: true, include: ['*.ts'] })).toEqual(['src/a.ts:1', 'src/a.ts:3']);
  expect(await places('cat', { exclude: ['src'] })).toEqual(['.github/ci.yml:1']);
  expect(await places('cat', { include: ['*.nothing'] })).toEqual([]);
  expect(await places('(a.b')).toEqual(['src/a.ts:2']);
  expect(await places('-cat')).toEqual(['src/a.ts:3']);
  expect(await places('(?<=-)cat$', { regex: true })).toEqual(['src/a.ts:3']);
  expect(await places('Cat\\nconcat', { regex: true })).toEqual(['src/a.ts:1']);
  expect(await places('cat', { path: 'gen' })).toEqual(['gen/a.ts:1']);
  expect(await places('cat', { includeIgnored: true, include: ['*.js'] })).toEqual(['node_modules/a.js:1']);
});

test('names what is wrong with an expression or a glob', async () => {
  const { projectId } = await open({ 'a.txt': 'a' });
  expect(await berth.attempt('workspace_search', { projectId, query: '(a', regex: true })).toMatchObject({
    error: { code: 'VALIDATION_ERROR', message: expect.stringContaining('unclosed group') },
  });
  expect(await berth.attempt('workspace_search', { projectId, query: 'a', include: ['{a'] })).toMatchObject({
    error: { code: 'VALIDATION_ERROR', message: expect.stringContaining('glob') },
  });
});

test('finds and replaces the same text in any encoding, and changes no other byte', async () => {
  const text = 'Le menu du jour, à côté de la fenêtre\r\nun café très serré\r\nfin';
  const encoded = (each) => ({
    'bom.txt': Buffer.from(`\ufeff${each}`),
    'latin.txt': iconv.encode(each, 'windows-1252'),
    'plain.txt': Buffer.from(each),
    'wide.txt': Buffer.from(`\ufeff${each}`, 'utf16le'),
  });
  const { projectId, read } = await open(encoded(text));
  const { matches } = await berth.call('workspace_search', { projectId, query: 'CAFÉ' });
  const match = { line: 2, text: 'un café très serré', ranges: [{ column: 4, length: 4 }] };
  expect(matches).toMatchObject(Object.keys(encoded(text)).map((path) => ({ path, ...match })));
  await berth.call('workspace_replace', { projectId, query: '^Le|serré', regex: true, replacement: '$&' });
  await berth.call('workspace_replace', { projectId, query: 'café', replacement: 'thé $1' });
  for (const [name, bytes] of Object.entries(encoded(text.replace('café', () => 'thé $1'))))
    expect(read(name)).toEqual(bytes);
});

test('shows an excerpt of a long line, and says when there is more', async () => {
  const { projectId } = await open({ 'min.js': `${'é'.repeat(500_000)}needle${'x'.repeat(5000)}needle` });
  const { matches, truncated } = await berth.call('workspace_search', { projectId, query: 'needle', limit: 1 });
  expect(truncated).toBe(true);
  expect(matches).toMatchObject([
    { text: expect.stringMatching(/^é{60}needlex{234}$/), ranges: [{ column: 500_001 }] },
  ]);
});

test('secret files leave no trace in what a delegate finds or replaces', async () => {
  const { projectId, places, read } = await open({ '.env': 'KEY=abc\nKEY=abd', 'keys/a.pem': 'KEY', 'a.ts': 'KEY' });
  expect(await places('KEY')).toHaveLength(4);
  const agent = await berth.delegate(projectId, 'auto');
  for (const options of [{}, { includeIgnored: true }, { path: '.env' }, { include: ['.env'] }]) {
    expect(await agent.call('workspace_search', { projectId, query: 'KEY=ab', limit: 1, ...options })).toEqual({
      matches: [],
      truncated: false,
    });
  }
  expect(await agent.call('workspace_replace', { projectId, query: 'KEY', replacement: 'X' })).toMatchObject({
    paths: ['a.ts'],
  });
  expect(String(read('.env'))).toBe('KEY=abc\nKEY=abd');
});

test("a delegate's replacement asks first, showing what would change", async () => {
  const { projectId, read } = await open({ 'a.ts': 'old' });
  const result = (await berth.delegate(projectId)).attempt('workspace_replace', {
    projectId,
    query: 'old',
    replacement: 'new',
  });
  expect(await berth.answer(false)).toMatchObject({
    needs: [{ kind: 'write', target: 'a.ts' }],
    preview: { code: 'a.ts:1  old → new' },
  });
  expect(await result).toMatchObject({ ok: false });
  expect(String(read('a.ts'))).toBe('old');
});

test('replaces the chosen occurrences, refuses stale ones, and undoes in one step', async () => {
  const { projectId, read } = await open({ 'a.ts': 'f(1) f(2)\n', 'b.ts': 'f(3)\n' });
  const request = { projectId, query: 'f\\((\\d)\\)', regex: true, replacement: '$1px $x' };
  const only = [
    { path: 'a.ts', line: 1, column: 6 },
    { path: 'b.ts', line: 1, column: 1 },
  ];
  const stale = await berth.attempt('workspace_replace', {
    ...request,
    only: [...only, { path: 'b.ts', line: 2, column: 1 }],
  });
  expect(stale).toMatchObject({ error: { code: 'CONFLICT' } });
  const { groupId } = await berth.call('workspace_replace', { ...request, only });
  expect([String(read('a.ts')), String(read('b.ts'))]).toEqual(['f(1) 2px $x\n', '3px $x\n']);
  await berth.call('history_undo', { groupId });
  expect([String(read('a.ts')), String(read('b.ts'))]).toEqual(['f(1) f(2)\n', 'f(3)\n']);
});

test('replacing plain text agrees with replaceAll', async () => {
  const { projectId, read } = await open({});
  const words = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom('a', 'é', '😀', '$', '1', '\\', '.', '(', ' ', '\n'), minLength, maxLength });
  await fc.assert(
    fc.asyncProperty(words(0, 20), words(1, 2), words(0, 3), async (around, query, replacement) => {
      const text = `${around}${query}${around}`;
      await berth.call('workspace_write_file', { projectId, path: 'a.txt', text });
      await berth.call('workspace_replace', { projectId, query, replacement, matchCase: true });
      expect(String(read('a.txt'))).toBe(text.replaceAll(query, () => replacement));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('an expression finds text in any legacy encoding', async () => {
  const polish = 'Zażółć gęślą jaźń, powiedział właściciel i poszedł się wykąpać.\n';
  const { projectId, places, read } = await open({
    'french.txt': iconv.encode('Le menu\nun café très serré\n', 'windows-1252'),
    'japanese.txt': iconv.encode('これは日本語の文章です。\n', 'shift_jis'),
    'polish.txt': iconv.encode(polish, 'windows-1250'),
    'plain.txt': 'un café très serré\n',
  });
  for (const query of ['serré$', 'caf. tr\\ws', 'caf(?=é)'])
    expect(await places(query, { regex: true })).toEqual(['french.txt:2', 'plain.txt:1']);
  expect(await places('日本+語', { regex: true })).toEqual(['japanese.txt:1']);
  expect(await places('gęślą')).toEqual(['polish.txt:1']);
  await berth.call('workspace_replace', { projectId, query: 'serr(é)', regex: true, replacement: 'sucr$1' });
  expect(iconv.decode(read('french.txt'), 'windows-1252')).toBe('Le menu\nun café très sucré\n');
});

test("counts lines by a file's own endings, and gives them to a replacement", async () => {
  const { projectId, places, read } = await open({ cr: 'a\rlast', crlf: 'a\r\nlast', lf: 'a\nlast' });
  expect(await places('last')).toEqual(['cr:2', 'crlf:2', 'lf:2']);
  await berth.call('workspace_replace', { projectId, query: 'last', replacement: 'b\nc' });
  expect(['cr', 'crlf', 'lf'].map((name) => String(read(name)))).toEqual(['a\rb\rc', 'a\r\nb\r\nc', 'a\nb\nc']);
});

test('a replacement that cannot be made saves no unsaved text', async () => {
  const { projectId, read } = await open({ 'a.txt': 'old\n', 'b.txt': iconv.encode('old café\n', 'windows-1252') });
  await berth.call('draft_write', { projectId, path: 'a.txt', text: 'old typed\n' });
  const request = { projectId, query: 'old', replacement: '日', unsaved: true };
  expect(await berth.attempt('workspace_replace', request)).toMatchObject({ error: { code: 'VALIDATION_ERROR' } });
  expect(String(read('a.txt'))).toBe('old\n');
});

test('finds an accent however it is composed', async () => {
  const { places } = await open({ apart: 'une crème'.normalize('NFD'), whole: 'une crème'.normalize('NFC') });
  for (const form of ['NFC', 'NFD'])
    expect(await places('CRÈME'.normalize(form), { wholeWord: true })).toEqual(['apart:1', 'whole:1']);
});
