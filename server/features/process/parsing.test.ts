import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { quoteForShell } from '../../protocol/processes/shell.ts';
import { answersAt, UrlHints } from './addresses.ts';
import { MAX_LOG_CHARACTERS, OutputLog } from './output-log.ts';
import { parseLsof, parseProcNet } from './sockets.ts';

test("the kernel's tables give listening sockets only, IPv6 too", () => {
  const row = (local: string, state: string) =>
    `   0: ${local} 00000000:0000 ${state} 00000000:00000000 00:00000000 00000000  1000        0 42 1 0 100\n`;
  const table =
    row('0100007F:1435', '0A') +
    row('0100007F:1436', '01') +
    row('00000000000000000000000001000000:0BB8', '0A') +
    row(`${'0'.repeat(32)}:0050`, '0A');
  expect(parseProcNet(table).map(({ address, port }) => `${address} ${port}`)).toEqual([
    '127.0.0.1 5173',
    '::1 3000',
    ':: 80',
  ]);
  expect(
    parseLsof('p7\nf20\ntIPv6\nn*:3000\nf21\ntIPv6\nn[::1]:5173\np8\nf3\ntIPv4\nn*:80\n').map(
      ({ address, port }) => `${address} ${port}`,
    ),
  ).toEqual([':: 3000', '::1 5173', '0.0.0.0 80']);
});

test.each([
  ['127.0.0.1', 'http://localhost:3000', true],
  ['::', 'https://[::1]:3000', true],
  ['127.0.0.1', 'http://[::1]:3000', false],
  ['127.0.0.1', 'http://localhost:3001', false],
  ['0.0.0.0', 'http://localhost.example.com:3000', false],
  ['0.0.0.0', 'null', false],
])('a socket on %s:3000 answers at %s: %s', (address, origin, expected) => {
  expect(answersAt({ addresses: [address], port: 3000 }, origin)).toBe(expected);
});

test('a printed address is read wherever the output is cut', () => {
  const line = '  ➜  Local: \x1b[36mhttps://localhost:\x1b[1m5173\x1b[22m/base/\x1b[39m\n';
  for (let cut = 0; cut <= line.length; cut++) {
    const hints = new UrlHints();
    hints.read(line.slice(0, cut));
    hints.read(line.slice(cut));
    expect(hints.urlOf(5173, ['::1'])).toBe('https://localhost:5173/base/');
  }
});

test('a log gives back exactly what followed any position', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), fc.nat(200), (chunks, position) => {
      const log = new OutputLog();
      for (const chunk of chunks) log.append(chunk);
      expect(log.since(position)).toBe(chunks.join('').slice(position));
    }),
    { seed: 1 },
  );
});

test('a log stays bounded, and keeps its head', () => {
  const log = new OutputLog();
  log.append('first\n');
  for (let index = 0; index < 100; index++) log.append(`${'x'.repeat(99_999)}\n`);
  log.append('10%\r100%\r\nlast');
  expect(log.since(0).length).toBeLessThanOrEqual(2 * MAX_LOG_CHARACTERS);
  expect(log.summary(300).output).toMatch(/^first\nx+\n\[… \d+ characters left out …\]\nx+\n100%\nlast$/);
});

test('a quoted word reaches a command as it is', () => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(...'a é\'"$`\\;*\n~=C:') }), { seed: 1, numRuns: 200 });
  const output = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(quoteForShell).join(' ')}`], {
    encoding: 'utf8',
  });
  expect(output.split('\0').slice(0, -1)).toEqual(words);
});
