import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { Document, HeadingLevel, Packer, Paragraph } from 'docx';
import { scratchFolder, startBerth, type TestBerth, until, writeFiles } from '../../../testing/index.ts';
import { pdfOf } from '../testing/pdf.ts';

let berth: TestBerth;

const hitsOf = async (projectId: string, query: string) => {
  const found = await until(async () => {
    const result = await berth.call('knowledge_search', { projectId, query });
    return !result.indexing && result;
  });
  return found.hits;
};

beforeAll(async () => {
  berth = await startBerth();
});

test('each format is read, and a hit names its page or heading', async () => {
  const { projectId } = await berth.openProject({ 'docs/own.pdf': pdfOf(['Otters']), 'docs/scan.pdf': pdfOf(['']) });
  const children = [
    new Paragraph({ text: 'Refunds', heading: HeadingLevel.HEADING_1 }),
    new Paragraph('Within a fortnight.'),
  ];
  const files = {
    'Manual é.pdf': pdfOf(['Welcome', '', 'Descale the kettle monthly']),
    'terms.docx': await Packer.toBuffer(new Document({ sections: [{ children }] })),
    'page.html': '<script>hidden()</script><h2>Limits</h2><table><tr><td>max_burst</td><td>40</td></tr></table>',
    'stock.csv': '\ufeffsku,name\r\n7,Teapot\r\n',
  };
  const folder = scratchFolder(files);
  await Promise.all(
    Object.keys(files).map((name) => berth.call('knowledge_add', { projectId, file: join(folder, name) })),
  );
  expect(await hitsOf(projectId, 'descaling')).toMatchObject([
    { path: '@reference/Manual é.pdf', page: 3, text: 'Descale the kettle monthly' },
  ]);
  expect(await hitsOf(projectId, 'fortnight')).toMatchObject([{ path: '@reference/terms.docx', heading: 'Refunds' }]);
  expect(await hitsOf(projectId, 'burst hidden')).toMatchObject([{ text: '## Limits\n\n| max_burst | 40 |' }]);
  expect(await hitsOf(projectId, 'teapot')).toMatchObject([{ heading: 'sku,name', endLine: 2 }]);
  expect(await hitsOf(projectId, 'otter')).toMatchObject([{ path: 'docs/own.pdf', page: 1 }]);
  expect((await berth.call('knowledge_status', { projectId })).skipped).toEqual([
    { path: 'docs/scan.pdf', reason: expect.stringContaining('scanned') },
  ]);
});

test('what cannot be read is refused with the reason, and nothing is kept', async () => {
  const { projectId } = await berth.openProject();
  const refusals = [
    ['scan.pdf', pdfOf(['']), /scanned.*OCR/],
    ['locked.pdf', pdfOf(['Text'], { isEncrypted: true }), /encrypted/],
    ['broken.docx', Buffer.from('PK nothing'), /damaged/],
    ['photo.png', Buffer.from([0x89, 0, 0, 0]), /not text/],
    ['.env', Buffer.from('KEY=1'), /secret/],
  ];
  for (const [name, bytes, reason] of refusals) {
    const { error } = await berth.attempt('knowledge_upload', { projectId, name, data: bytes.toString('base64') });
    expect(error.message).toMatch(reason);
  }
  expect((await berth.call('knowledge_documents', { projectId })).documents).toEqual([]);
});

test('an upload under a taken name is kept beside it, unless it is to replace it', async () => {
  const { projectId } = await berth.openProject();
  const upload = (text: string, replace = false) =>
    berth.call('knowledge_upload', { projectId, name: 'refunds.md', data: btoa(text), replace });
  const { documentId } = await upload('30 days');
  expect(await upload('Two weeks', true)).toMatchObject({ documentId, characters: 9 });
  expect((await upload('None')).name).toBe('refunds 2.md');
});

test("the library is every project's, a reference document one project's, and either can be updated and removed", async () => {
  const [mine, other] = [await berth.openProject(), await berth.openProject()];
  const folder = scratchFolder({ 'style.md': 'Herons wade.', 'a/style.md': 'Herons fly.', 'own.md': 'Herons nest.' });
  await berth.call('knowledge_add', { projectId: mine.projectId, file: join(folder, 'own.md') });
  expect((await berth.cli(['knowledge', 'add', '--library', '--file', 'style.md'], { cwd: folder })).stderr).toBe('');
  const namesake = await berth.call('knowledge_add', { library: true, file: join(folder, 'a/style.md') });
  expect(namesake.path).toBe('@library/style 2.md');
  const textsOf = async ({ projectId }) => (await hitsOf(projectId, 'heron')).map(({ text }) => text).sort();
  expect(await textsOf(mine)).toEqual(['Herons fly.', 'Herons nest.', 'Herons wade.']);
  expect(await textsOf(other)).toEqual(['Herons fly.', 'Herons wade.']);

  const agent = await berth.delegate(other.projectId, 'readOnly');
  expect((await agent.call('knowledge_read', { path: '@library/style.md' })).text).toBe('Herons wade.');
  expect((await agent.attempt('knowledge_read', { path: '../outside.pdf' })).error.code).toBe('PERMISSION_DENIED');
  expect((await agent.attempt('knowledge_read', { path: '@reference/own.md' })).error.code).toBe('NOT_FOUND');

  writeFiles(folder, { 'style.md': 'Herons fish.' });
  await berth.call('knowledge_add', { library: true, file: join(folder, 'style.md') });
  await berth.call('knowledge_remove', { documentId: namesake.documentId });
  expect(await textsOf(other)).toEqual(['Herons fish.']);
});
