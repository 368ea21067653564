import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { parseAddress } from './address.ts';

test.each([
  ['5173', 'http://localhost:5173/'],
  [':3000/admin?x=1', 'http://localhost:3000/admin?x=1'],
  ['localhost', 'http://localhost/'],
  [' localhost:8080/a b ', 'http://localhost:8080/a%20b'],
  ['web:80', 'http://web/'],
  ['app.test', 'http://app.test/'],
  ['[::1]:4000', 'http://[::1]:4000/'],
  ['example.com/docs', 'https://example.com/docs'],
  ['HTTP://Example.com', 'http://example.com/'],
  ['about:blank', 'about:blank'],
  ['flexbox', undefined],
  ['css grid areas', undefined],
  ['TypeError: x is not a function', undefined],
  ['someone@example.com', undefined],
  ['javascript:alert(1)', undefined],
])('%s is %s', (typed, url) => expect(parseAddress(typed)).toBe(url));

test('any text gives no address, or one that reads back as itself', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.webUrl(), fc.domain()), (typed) => {
      const url = parseAddress(typed);
      return url === undefined || parseAddress(url) === url;
    }),
    { seed: 8, numRuns: 1000 },
  );
});
