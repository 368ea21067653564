import { spawn } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { TestRepository } from '../../../testing/git.ts';
import { Git } from './git.ts';
import { MAX_DIFF_BYTES, readingAhead, readObject } from './objects.ts';

const files: Record<string, string> = {
  ...Object.fromEntries(
    Array.from({ length: 300 }, (_, index) => [`many/${index}`, `${index} blob 1\n`.repeat(index)]),
  ),
  'two\nlines': 'odd',
  large: 'x'.repeat(MAX_DIFF_BYTES + 1000),
  last: 'after the large one',
};
const repository = TestRepository.create(files);
let runs = 0;
const children = {
  environment: () => ({ PATH: process.env.PATH }),
  spawn: (...given: Parameters<typeof spawn>) => ++runs && spawn(...given),
};
const git = new Git(children as never, { cwd: repository.path });

test('files that are read in order come whole from a few runs of git, and so do those out of order', async () => {
  const paths = Object.keys(files);
  const read = readingAhead(
    git,
    [...paths, 'missing', 'many'].map((path) => `HEAD:${path}`),
  );
  for (const [index, path] of paths.entries()) expect(String(await read(index)) === files[path]).toBe(true);
  expect(runs).toBeLessThan(12);
  const scattered = await Promise.all([7, 0, 299, 303, 304].map(read));
  expect(scattered.map((bytes) => bytes && String(bytes))).toEqual([
    files['many/7'],
    '',
    files['many/299'],
    null,
    null,
  ]);
});

test('a file over the limit gives its size alone', async () => {
  expect(await readObject(git, 'HEAD:last', 18)).toEqual({ size: 19 });
  expect(String(await readObject(git, 'HEAD:last', 19))).toBe(files.last);
  expect(await readObject(git, 'HEAD:large')).toEqual({ size: MAX_DIFF_BYTES + 1000 });
});
