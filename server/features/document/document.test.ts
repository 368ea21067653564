import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import mammoth from 'mammoth';
import type { Table } from 'mdast';
import { startBerth, type TestBerth } from '../../testing/index.ts';
import { startSite, type TestSite } from '../driver/testing/site.ts';
import { columnShares } from './columns.ts';
import { parse } from './parse.ts';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
let berth: TestBerth;
let site: TestSite;
let projectId: string;
let path: string;

beforeAll(async () => {
  [berth, site] = await Promise.all([startBerth(), startSite()]);
  const report = `\uFEFF---\ntitle: x\n---\n# Café report

Some **bold** and a [link][home].[^1]

1. One
   - Inner
2. Two

| Name | Size |
| --- | --: |
| a.ts | 12 |

> [!TIP]
> Go on.

![Chart](my%20chart.png) ![Remote](${site.origin}/a.png)

<img src="${site.origin}/b.png">

[home]: https://example.com/
[^1]: A note.
`;
  ({ projectId, path } = await berth.openProject({
    'docs/report.md': report.replaceAll('\n', '\r\n'),
    'docs/my chart.png': Buffer.from(PNG, 'base64'),
    '.env': 'KEY=1',
  }));
});

test('a DOCX keeps headings, lists, tables, links, footnotes and the images of the project', async () => {
  const { leftOut } = await berth.call('document_export', { projectId, source: 'docs/report.md', path: 'out/a.docx' });
  expect(leftOut).toEqual([`${site.origin}/a.png`]);
  const { value } = await mammoth.convertToHtml({ path: join(path, 'out/a.docx') });
  expect(value).toMatch(
    /^<h1>Café report<\/h1><p>Some <strong>bold<\/strong> and a <a href="https:\/\/example.com\/">link/,
  );
  expect(value).toContain('<ol><li>One<ul><li>Inner</li></ul></li><li>Two</li></ol>');
  for (const part of [
    '<td><p>a.ts</p></td>',
    `base64,${PNG}`,
    '[Remote]',
    '&lt;img src',
    'A note.',
    '<strong>Tip</strong>',
  ])
    expect(value).toContain(part);
});

test('a PDF holds the text and the image, and making it fetches nothing', async () => {
  await berth.call('document_export', { projectId, source: 'docs/report.md', path: 'a.pdf', paper: 'letter' });
  const pdf = readFileSync(join(path, 'a.pdf'), 'latin1');
  expect(pdf).toContain(`/Title <FEFF${Buffer.from('Café report', 'utf16le').swap16().toString('hex').toUpperCase()}>`);
  for (const part of ['/MediaBox [0 0 612 792]', '/Subtype /Image', '/URI (https://example.com/)', '/S /Table'])
    expect(pdf).toContain(part);
  expect(site.asked).toEqual([]);
});

test('a file is replaced only when that is asked for, and bad input is refused', async () => {
  const make = (more: object) =>
    berth.attempt('document_export', { projectId, markdown: 'One', path: 'b.docx', ...more });
  await make({});
  expect(await make({ markdown: 'Two' })).toMatchObject({ error: { code: 'CONFLICT' } });
  await make({ markdown: 'Th\u0007ree', overwrite: true });
  expect((await mammoth.extractRawText({ path: join(path, 'b.docx') })).value.trim()).toBe('Three');
  expect(await make({ path: 'b.txt' })).toMatchObject({ error: { code: 'VALIDATION_ERROR' } });
  expect(await make({ source: 'docs/report.md' })).toMatchObject({ error: { code: 'VALIDATION_ERROR' } });
  expect(await make({ path: '../b.pdf' })).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  expect(await make({ path: 'c.pdf', markdown: 'a'.repeat(1_000_001) })).toMatchObject({
    error: { code: 'LIMIT_EXCEEDED' },
  });
});

test('an agent cannot copy a secret file into a document unasked', async () => {
  const agent = await berth.delegate(projectId, 'auto');
  const making = agent.attempt('document_export', { projectId, source: '.env', path: 'env.docx' });
  expect((await berth.answer(false)).needs).toEqual([{ kind: 'secret', target: '.env' }]);
  expect(await making).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
});

test('a long cell gets most of a table, but leaves the other columns room for their words', () => {
  const table = parse(
    `| Region | Remark |\n|-|-|\n| North | ${'some words '.repeat(40)} ${'x'.repeat(200)} |\n| South | |`,
  );
  const [region, remark] = columnShares(table.children[0] as Table).shares;
  expect(region).toBeGreaterThan(0.1);
  expect(remark).toBeGreaterThan(0.8);
});
