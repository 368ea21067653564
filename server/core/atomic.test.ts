import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '../testing/index.ts';
import { writeAtomic } from './atomic.ts';

test('writes through a link, with the mode given', async () => {
  const folder = scratchFolder({ real: 'old' });
  symlinkSync('real', join(folder, 'link'));
  await writeAtomic(join(folder, 'link'), 'new', 0o600);
  expect(readFileSync(join(folder, 'real'), 'utf8')).toBe('new');
  expect(statSync(join(folder, 'real')).mode & 0o777).toBe(0o600);
});

test.each([
  ['server/core/atomic.ts', 'writeAtomic'],
  ['cli/replace-file.ts', 'replaceFile'],
])('%s leaves the old file whole when only a part of the new one fits', (source, name) => {
  const folder = scratchFolder({ kept: 'old' });
  const script = `process.on('SIGXFSZ', () => {});
    const library = await import(${JSON.stringify(pathToFileURL(resolve(source)))});
    try { await library.${name}(process.argv[1], 'x'.repeat(4 << 20)); } catch (error) { console.log(error.code); }`;
  const node = [process.execPath, '--import=tsx', '--input-type=module', '-e', script, join(folder, 'kept')];
  const output = execFileSync('sh', ['-c', 'ulimit -f 1024 && exec "$@"', 'sh', ...node], { encoding: 'utf8' });
  expect([output, readdirSync(folder), readFileSync(join(folder, 'kept'), 'utf8')]).toEqual([
    'EFBIG\n',
    ['kept'],
    'old',
  ]);
});
