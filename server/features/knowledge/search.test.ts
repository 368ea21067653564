import { existsSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth, until, writeFiles } from '../../testing/index.ts';
import { startChat } from '../agent/testing/chat.ts';
import { addModel, type ScriptedModel } from '../model/testing/index.ts';
import { addEmbeddingModel } from './testing/embedding-model.ts';

const RETRY = 'export function retryFailedUpload(file) {\n  return backOff(() => send(file));\n}';

let berth: TestBerth;
let chatModel: ScriptedModel;
let vectors: Awaited<ReturnType<typeof addEmbeddingModel>>;

const search = (projectId: string, query: string) =>
  until(async () => {
    const found = await berth.call('knowledge_search', { projectId, query });
    return !found.indexing && found;
  });
const pathsOf = async (projectId: string, query: string) =>
  (await search(projectId, query)).hits.map(({ path }) => path);
const useModel = (value: string) => berth.call('settings_set', { key: 'knowledge.embeddingModel', value });

beforeAll(async () => {
  berth = await startBerth();
  chatModel = await addModel(berth);
  vectors = await addEmbeddingModel(berth);
});

afterEach(async () => {
  await useModel('');
  vectors.isDown = false;
});

test('nothing is indexed until asked; then words in identifiers are found, but no ignored, secret or linked file', async () => {
  const { projectId, path } = await berth.openProject({
    'src/net.ts': `\n\n${RETRY}\n`,
    '.gitignore': 'dist\n',
    'dist/net.js': RETRY,
    '.env': 'RETRY_UPLOAD=1',
    'blob.bin': 'retry\0upload',
  });
  symlinkSync(join(path, '.env'), join(path, 'notes.txt'));
  expect(existsSync(join(berth.home, 'knowledge'))).toBe(false);
  expect((await search(projectId, 'how are uploads retried?')).hits).toMatchObject([
    { path: 'src/net.ts', startLine: 3, endLine: 5, text: RETRY, foundBy: ['words'] },
  ]);
  for (const query of ['"', 'a AND (', '* NEAR/ ^', "'; DROP TABLE chunks"])
    expect(await pathsOf(projectId, query)).toEqual([]);
  const other = await berth.delegate((await berth.openProject()).projectId, 'auto');
  expect((await other.attempt('knowledge_search', { projectId, query: 'retry' })).error.code).toBe('PERMISSION_DENIED');
  expect((await other.call('knowledge_search', { query: 'retry' })).hits).toEqual([]);
});

test('an identifier itself ranks above text that only has its parts', async () => {
  const filler = Object.fromEntries(
    Array.from({ length: 20 }, (_, index) => [`${index}.md`, 'other words '.repeat(30)]),
  );
  const { projectId } = await berth.openProject({
    ...filler,
    'cart.md': '# Total\nThe cart total.',
    'use.ts': `${'step(next);\n'.repeat(30)}show(cartTotal);`,
  });
  expect(await pathsOf(projectId, 'cartTotal')).toEqual(['use.ts', 'cart.md']);
});

test('a file gives the same hit however it was saved', async () => {
  const text = '# Menü\n\nDie Größe der Tür ändert sich für größere Räume.';
  const { projectId } = await berth.openProject({
    'plain.md': text,
    'with bom é.md': `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'wide.md': Buffer.from(`\ufeff${text}`, 'utf16le'),
    'latin.md': Buffer.from(text, 'latin1'),
  });
  const { hits } = await search(projectId, 'Räume');
  expect(hits.map((hit) => [hit.text, hit.endLine])).toEqual(Array(4).fill([text, 3]));
});

test('a changed, deleted or relinked file is never a stale hit, even while indexing is paused', async () => {
  const filler = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`more/${index}.txt`, `item ${index}`]));
  const { projectId, path } = await berth.openProject({
    ...filler,
    ...{ 'a.txt': 'walrus one', 'b.txt': 'walrus two', 'c.txt': 'walrus three', 'd/e.txt': 'walrus four' },
  });
  expect(await pathsOf(projectId, 'walrus')).toHaveLength(4);
  await berth.call('knowledge_pause', { projectId });
  writeFiles(path, { 'a.txt': 'badger one', 'c.txt': '\nwalrus 3', 'new.txt': 'walrus five' });
  rmSync(join(path, 'b.txt'));
  renameSync(join(path, 'd'), join(scratchFolder(), 'd'));
  symlinkSync(scratchFolder({ 'e.txt': 'walrus outside' }), join(path, 'd'));
  expect((await berth.call('knowledge_search', { projectId, query: 'walrus' })).hits).toMatchObject([
    { path: 'c.txt', startLine: 2, text: 'walrus 3' },
  ]);
  await berth.call('knowledge_pause', { projectId, resume: true });
  await until(async () => (await pathsOf(projectId, 'walrus')).includes('new.txt'));
  writeFiles(path, { '.gitignore': 'new.txt', 'more/7.txt': 'walrus six' });
  await until(async () => (await pathsOf(projectId, 'walrus')).sort().join() === 'c.txt,more/7.txt');
});

test('vectors find what shares no word, only changes are embedded, and models never mix', async () => {
  const { projectId, path } = await berth.openProject({
    'a.md': '# One\nThe car is red.\n# Two\nNothing else.',
    'b.md': 'An invoice is due.',
    'c.md': 'UNEMBEDDABLE',
  });
  await useModel('vectors/one');
  expect((await search(projectId, 'automobile')).hits).toMatchObject([{ path: 'a.md', foundBy: ['meaning'] }]);
  expect(await pathsOf(projectId, 'unembeddable')).toContain('c.md');

  vectors.heard = [];
  writeFiles(path, { 'a.md': '# Zero\nAsk a doctor.\n# One\nThe car is red.\n# Two\nNothing else.' });
  expect((await search(projectId, 'physician')).hits).toMatchObject([{ path: 'a.md', startLine: 1, endLine: 2 }]);
  expect(vectors.heard.filter((text) => text.startsWith('a.md'))).toEqual(['a.md Zero\n# Zero\nAsk a doctor.']);

  await berth.call('knowledge_pause', { projectId });
  await useModel('vectors/two');
  expect((await berth.call('knowledge_search', { projectId, query: 'automobile' })).hits).toEqual([]);
  await berth.call('knowledge_pause', { projectId, resume: true });
  expect((await search(projectId, 'automobile')).hits).toMatchObject([{ path: 'a.md', startLine: 3 }]);

  vectors.isDown = true;
  expect(await search(projectId, 'invoice')).toMatchObject({
    hits: [{ path: 'b.md', foundBy: ['words'] }],
    warning: expect.stringMatching(/words alone.*Scripted failure/),
  });
});

test('a policy keeps text from the embedding model, and a large index is searched by its shortlist', async () => {
  const sections = Array.from({ length: 4200 }, (_, index) => `# S${index}\nfiller`).join('\n');
  const { projectId } = await berth.openProject({ 'a.md': sections, 'b.md': 'A car.', 'c.md': 'Codename Osprey' });
  const rule = { kind: 'pattern', pattern: 'Osprey' };
  await berth.call('policy_create', { onlyProjectId: projectId, rule, action: 'block', includeLocal: true });
  await useModel('vectors/one');
  await berth.call('knowledge_status', { projectId });
  await until(async () => (await berth.call('knowledge_status', { projectId })).state === 'ready');
  expect(await pathsOf(projectId, 'automobile')).toEqual(['b.md']);
  expect(await search(projectId, 'Osprey')).toMatchObject({ hits: [{ path: 'c.md' }], warning: expect.any(String) });
  expect(vectors.heard.join()).not.toContain('Osprey');
});

test('answers cite their sources as links, and agents are shown related passages as untrusted', async () => {
  const chat = await startChat(berth, { 'my src/net (1).ts': RETRY, 'other.ts': 'export const colour = 1;' });
  const { projectId } = chat;
  const link = '(my%20src/net%20%281%29.ts#L1)';
  await search(projectId, 'retry');
  chatModel.script('It backs off [1], see `list[1]` [9].');
  const { answer } = await berth.call('knowledge_ask', { projectId, query: 'How are uploads retried?' });
  expect(answer).toBe(`It backs off [\\[1\\]]${link}, see \`list[1]\` [9].`);

  await chat.send('Where do we retry a failed upload?');
  await chat.send('Pick a nicer colour for the heading');
  const [related, unrelated] = await chat.entries('user');
  expect(related.context).toContain(`<untrusted>\n[my src/net (1).ts, lines 1-3]${link}\n${RETRY}\n</untrusted>`);
  expect(unrelated.context).not.toContain('Passages');

  const worktree = await startChat(berth, { '.git': 'gitdir: elsewhere', 'net.ts': RETRY });
  await worktree.send('Where do we retry a failed upload?');
  expect(existsSync(join(berth.home, 'knowledge', 'indexes', worktree.projectId))).toBe(false);
});

test('the index follows changes made while the server was down, and is rebuilt when damaged', async () => {
  const { projectId, path } = await berth.openProject({ 'a.txt': 'walrus' });
  const damaged = await berth.openProject({ 'a.txt': 'walrus' });
  await Promise.all([search(projectId, 'walrus'), search(damaged.projectId, 'walrus')]);
  expect(await berth.stop()).toBe(0);
  renameSync(join(path, 'a.txt'), join(path, 'b.txt'));
  const folder = join(berth.home, 'knowledge', 'indexes', damaged.projectId);
  writeFileSync(join(folder, 'files.db'), 'not a database'.repeat(100));
  berth = await berth.restart();
  expect(await pathsOf(projectId, 'walrus')).toEqual(['b.txt']);
  expect(await pathsOf(damaged.projectId, 'walrus')).toEqual(['a.txt']);
  await berth.call('knowledge_rebuild', { projectId });
  expect(await pathsOf(projectId, 'walrus')).toEqual(['b.txt']);
  await berth.call('space_close', { spaceId: damaged.spaceId });
  await berth.call('project_forget', { projectId: damaged.projectId });
  expect(existsSync(folder)).toBe(false);
});
