import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { scratchFolder } from '../../testing/index.ts';
import { resolvePath } from './resolve-path.ts';

const outer = scratchFolder({ 'app/src/a.txt': '', 'app/..dots': '', 'app-secrets/key': '' });
const root = join(outer, 'app');
mkdirSync(join(root, 'links'));
for (const [name, target] of Object.entries({
  in: '../src',
  out: '../../app-secrets',
  dangling: '../../app-secrets/new',
  loop: 'loop',
})) {
  symlinkSync(target, join(root, 'links', name));
}

test.each([
  ['src/a.txt', 'src/a.txt'],
  ['./src//new/../b.txt', 'src/b.txt'],
  ['links/in/a.txt', 'src/a.txt'],
  ['..dots', '..dots'],
  [join(root, 'src'), 'src'],
  ['', ''],
])('%j resolves inside the project', async (given, path) => {
  expect(await resolvePath(root, given)).toEqual({ path, absolute: join(root, path) });
});

test.each([
  '..',
  '../app-secrets/key',
  `${root}-secrets/key`,
  'links/out/key',
  'links/out/new/file',
  'links/dangling',
  '/',
])('%j is refused', async (given) => {
  await expect(resolvePath(root, given)).rejects.toMatchObject({ code: 'PERMISSION_DENIED' });
});

test('a loop of links, a NUL and an overlong name are named as such', async () => {
  await expect(resolvePath(root, 'links/loop')).rejects.toThrow('loop of links');
  await expect(resolvePath(root, 'a\0b')).rejects.toThrow('NUL');
  await expect(resolvePath(root, 'a'.repeat(300))).rejects.toThrow('too long');
});

test('a link that leads out can itself be named, to be renamed or deleted', async () => {
  expect((await resolvePath(root, 'links/out', { followLast: false })).path).toBe('links/out');
  await expect(resolvePath(root, 'links/out/key', { followLast: false })).rejects.toMatchObject({
    code: 'PERMISSION_DENIED',
  });
});

test('no mix of segments resolves to anything outside', async () => {
  const segments = fc.array(
    fc.constantFrom('..', '.', '', 'src', 'links', 'in', 'out', 'dangling', 'app', 'app-secrets', 'key', 'é'),
    { maxLength: 6 },
  );
  await fc.assert(
    fc.asyncProperty(segments, async (parts) => {
      const resolved = await resolvePath(root, parts.join('/')).catch((error) =>
        expect(error.code).toBe('PERMISSION_DENIED'),
      );
      if (!resolved) return;
      expect(resolved.absolute).toBe(join(root, resolved.path));
      expect(resolved.path).not.toMatch(/^(\.\.|links\/(in|out|dangling))(\/|$)/);
    }),
    { seed: 20270102, numRuns: 1000 },
  );
});
