import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder, startBerth, type TestBerth } from '../../testing/index.ts';
import { mcpOverHttp } from '../../testing/mcp.ts';
import { npmPartner } from '../../testing/partners.ts';
import { use } from './testing/index.ts';

const INSTALL_MS = 300_000;
let berth: TestBerth;

const program = (name: string) => join(npmPartner(`@modelcontextprotocol/server-${name}`), `mcp-server-${name}`);

beforeAll(async () => {
  berth = await startBerth();
});

test(
  'the reference server "everything" gives text, images and structured content',
  async () => {
    const { tools } = await berth.call('connector_add', { name: 'all', command: program('everything') });
    expect(await use(berth, 'ext_all_get-sum', { a: 2, b: 3 })).toMatchObject({
      content: { text: expect.stringContaining('5') },
    });
    expect(await use(berth, 'ext_all_get-tiny-image')).toMatchObject({
      content: { images: [{ mimeType: 'image/png' }] },
    });
    expect(await use(berth, 'ext_all_get-structured-content', { location: 'Chicago' })).toMatchObject({
      content: { structured: { temperature: expect.any(Number) } },
    });
    const { projectId } = await berth.openProject();
    const client = await mcpOverHttp(await berth.call('mcp_client_create', { name: 'A', projectId }));
    const offered = (await client.listTools()).tools.filter(({ name }) => name.startsWith('ext_all_'));
    expect(offered.length).toBeGreaterThanOrEqual(tools.length);
    expect(offered.filter(({ annotations }) => annotations?.readOnlyHint)).toEqual([]);
  },
  INSTALL_MS,
);

test(
  'the reference server "filesystem" takes nested arguments',
  async () => {
    const folder = scratchFolder({ 'a.txt': 'one' });
    const path = join(folder, 'a.txt');
    await berth.call('connector_add', { name: 'fs', command: program('filesystem'), args: [folder] });
    await use(berth, 'ext_fs_edit_file', { path, edits: [{ oldText: 'one', newText: 'two' }] });
    expect(readFileSync(path, 'utf8')).toBe('two');
  },
  INSTALL_MS,
);
