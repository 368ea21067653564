import { once } from 'node:events';
import { existsSync, linkSync, readdirSync, symlinkSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, posix, win32 } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { defer, scratchFolder, startBerth, type TestBerth, writeFiles } from '../../../testing/index.ts';
import { addPlugin, archiveFile, archiveOf, attach, pluginFiles, tarOf } from '../testing/index.ts';
import { innerPath, MB } from './limits.ts';

let berth: TestBerth;
let spaceId: string;

const install = (source) => berth.call('plugin_install', { source });
const stored = () => readdirSync(join(berth.home, 'plugins'), { recursive: true }).sort();
const fileOf = async (pluginId, path) => fetch(new URL(path, (await attach(berth, pluginId, spaceId)).url));

beforeAll(async () => {
  berth = await startBerth();
  ({ spaceId } = await berth.openProject());
});

describe('a refused update names its cause, leaves nothing behind, and keeps the old version', () => {
  const update = { id: 'kept', version: '2.0.0' };
  const withEntries = (entries) => () => archiveOf(update, entries());
  const tar = () => tarOf(Object.entries(pluginFiles(update)).map(([path, body]) => ({ path, body })));
  const many = (count, body) => Array.from({ length: count }, (_, index) => ({ path: `f${index}`, body }));
  const sized = (path, bytes) => {
    truncateSync(path, bytes);
    return path;
  };
  const linked = () => {
    const folder = scratchFolder(pluginFiles(update));
    symlinkSync(scratchFolder(), join(folder, 'link'));
    return folder;
  };
  beforeAll(() => addPlugin(berth, { id: 'kept' }, { 'old.txt': 'old' }));

  test.each([
    ['traversal', withEntries(() => [{ path: 'a/../../out.txt' }]), /out\.txt.*traversal/],
    ['an absolute path', withEntries(() => [{ path: join(berth.home, 'plugins/out') }]), /out.*absolute/],
    ['a symbolic link', withEntries(() => [{ path: 'l', type: 'SymbolicLink', linkpath: '..' }]), /"l" is a symbolic/],
    ['a hard link', withEntries(() => [{ path: 'l', type: 'Link', linkpath: 'index.html' }]), /"l" is a hard link/],
    ['a pipe', withEntries(() => [{ path: 'p', type: 'FIFO' }]), /"p" is a special file/],
    ['a large file', withEntries(() => [{ path: 'big', size: 10 * MB + 1 }]), /"big".*10 MB/],
    ['too many entries', withEntries(() => many(1998, '')), /"f1997".*2,000/],
    ['too much in all', withEntries(() => many(10, Buffer.alloc(10 * MB))), /"f9".*100 MB/],
    ['a large archive', () => sized(archiveOf(update), 50 * MB + 1), /plugin\.tgz.*50 MB/],
    ['a repeated entry', withEntries(() => [{ path: 'plugin.json', body: '{}' }]), /"plugin\.json" clashes/],
    ['a cut archive', () => archiveFile(gzipSync(tar()).subarray(0, 100)), /cannot be read as a \.tgz/],
    ['a cut file', () => archiveFile(gzipSync(tar().subarray(0, 1540))), /middle of a file/],
    ['no archive', () => archiveFile(Buffer.from('text')), /cannot be read as a \.tgz/],
    ['no manifest', () => archiveFile(gzipSync(tarOf([{ path: 'package/plugin.json' }]))), /at its root/],
    ['a missing entry', () => archiveOf({ ...update, entry: 'gone.html' }), /"gone\.html"/],
    ['the owner capability', () => archiveOf({ ...update, capabilities: ['owner'] }), /capabilities\.0/],
    ['an id that is a path', () => archiveOf({ id: '../up' }), /id: Use lower-case/],
    ['a link in a folder', linked, /"link" is a symbolic/],
  ])('%s', async (_name, source, message) => {
    const before = stored();
    await expect(install(source())).rejects.toThrow(message);
    expect(stored()).toEqual(before);
    expect(await (await fileOf('kept', 'old.txt')).text()).toBe('old');
  });
});

test('no accepted path leads out of its folder, on any system', () => {
  const pieces = fc.constantFrom('..', '.', '/', '\\', 'a', 'C:', 'é', ' ');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 8 }), (parts) => {
      let path: string;
      try {
        path = innerPath(parts.join(''));
      } catch (error) {
        return error.code === 'PERMISSION_DENIED';
      }
      return [posix, win32].every((system) => system.join('/root', path, 'x').startsWith(system.normalize('/root/')));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('an archive at the limit for a file installs whole, with empty files and accented names', async () => {
  const entries = [
    { path: 'big.bin', body: Buffer.alloc(10 * MB) },
    { path: 'empty.txt' },
    { path: 'a b/é.txt', body: 'é' },
  ];
  const { pluginId } = await install(archiveOf({ id: 'full' }, entries));
  await berth.call('plugin_approve', { pluginId });
  expect((await (await fileOf(pluginId, 'big.bin')).arrayBuffer()).byteLength).toBe(10 * MB);
  expect((await fileOf(pluginId, 'empty.txt')).status).toBe(200);
  expect(await (await fileOf(pluginId, 'a b/é.txt')).text()).toBe('é');
  expect((await fileOf(pluginId, '..%2F..%2Fberth.db')).status).toBe(403);
});

test('a plugin runs only once approved, and again needs approval only when it asks for more', async () => {
  const version = (manifest) => install(scratchFolder(pluginFiles({ id: 'growing', ...manifest })));
  const pluginId = 'growing';
  expect(await version({ namespaces: ['tools', 'ai'] })).toMatchObject({ status: 'needs-approval' });
  await expect(berth.call('plugin_enable', { pluginId })).rejects.toThrow('needs your approval');
  await expect(attach(berth, pluginId, spaceId)).rejects.toThrow('needs your approval');
  await expect(berth.call('plugin_approve', { pluginId, capabilities: ['network'] })).rejects.toThrow('did not ask');
  await berth.call('plugin_approve', { pluginId, namespaces: ['tools'] });

  const approved = { namespaces: ['tools'], capabilities: [] };
  expect(await version({ namespaces: ['tools', 'ai'] })).toMatchObject({ status: 'enabled', approved });
  const more = { namespaces: ['tools'], capabilities: ['network'] };
  expect(await version(more)).toMatchObject({ status: 'needs-approval', approved, unreviewed: ['network'] });
  berth = await berth.restart('SIGKILL');
  await expect(attach(berth, pluginId, spaceId)).rejects.toThrow('needs your approval');
  expect((await berth.call('plugin_list', {})).plugins).toContainEqual(expect.objectContaining({ pluginId, approved }));
});

test('the template packs and installs from the command line, without what is hidden in its folder', async () => {
  const cwd = join(scratchFolder(), 'My Notes');
  expect((await berth.cli(['new', cwd, '--template', 'plugin'])).exitCode).toBe(0);
  writeFiles(cwd, { '.env': 'KEY=1', 'node_modules/a.js': '', '@scope/a.js': 'a' });
  linkSync(join(cwd, 'main.js'), join(cwd, 'twin.js'));
  const packed = JSON.parse((await berth.cli(['plugin', 'pack', '--json'], { cwd })).stdout).content;
  expect(packed).toMatchObject({ path: join(cwd, 'my-notes-0.1.0.tgz'), files: 6 });
  const { stdout } = await berth.cli(['plugin', 'install', 'my-notes-0.1.0.tgz'], { cwd });
  expect(stdout).toContain('Read the project');
  await berth.cli(['plugin', 'approve', '--plugin-id', 'my-notes', '--namespaces', 'tools']);
  expect((await berth.cli(['plugin', 'list'])).stdout).toMatch(/my-notes +0\.1\.0 +enabled +tools +storage read/);
  expect((await fileOf('my-notes', '.env')).status).toBe(404);
  expect(await (await fileOf('my-notes', '@scope/a.js')).text()).toBe('a');
});

test('a manifest with a byte order mark installs', async () => {
  const files = pluginFiles({ id: 'marked' });
  const source = scratchFolder({ ...files, 'plugin.json': `\uFEFF${files['plugin.json']}\r\n` });
  expect((await install(source)).pluginId).toBe('marked');
});

test("a dev server's files are passed on live, from under its address alone", async () => {
  const files = { ...pluginFiles({ id: 'live' }), 'a.js': 'one' };
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    if (url.endsWith('/moved')) response.writeHead(302, { location: '/outside' }).end();
    else response.end(files[url.slice('/p/'.length)]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  defer(() => server.close().closeAllConnections());
  const { pluginId } = await install(`http://127.0.0.1:${server.address().port}/p`);
  await berth.call('plugin_approve', { pluginId });
  files['a.js'] = 'two';
  expect(await (await fileOf(pluginId, 'a.js')).text()).toBe('two');
  expect((await fileOf(pluginId, 'moved')).status).toBe(403);
  expect(asked).not.toContain('/outside');
  await expect(install(berth.instance.url)).rejects.toThrow('not a dev server');
  server.close().closeAllConnections();
  await expect(attach(berth, pluginId, spaceId)).rejects.toThrow("Start the plugin's dev server");
});

test('the bundled audit carries the licence of axe-core, and the types are built', async () => {
  const [{ source }] = (await berth.call('plugin_bundled', {})).plugins;
  const { pluginId } = await install(source);
  await berth.call('plugin_approve', { pluginId });
  expect(await (await fileOf(pluginId, 'axe-core-LICENSE')).text()).toContain('Mozilla Public License');
  expect(existsSync('dist/plugin/index.d.ts')).toBe(true);
});
