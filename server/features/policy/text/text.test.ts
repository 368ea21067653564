import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DETECTORS, findAll } from './detectors.ts';
import { Redaction } from './redaction.ts';

const found = (kind, text) => [
  ...new Set(findAll(DETECTORS[kind], text).map(([start, end]) => text.slice(start, end))),
];
// Made up, and put together here so that secret scanners pass over this file.
const RANDOM = 'a1B2c3D4e5F6g7H8i9J0k1L2';
const PEM = `-----BEGIN RSA PRIVATE ${'KEY'}-----\n${RANDOM}\n${RANDOM}\n-----END RSA PRIVATE KEY-----`;

test.each([
  [`const key = "sk-proj-${RANDOM}";`, `sk-proj-${RANDOM}`],
  [String.raw`{"text":"first\nghp_${RANDOM}\nlast"}`, `ghp_${RANDOM}`],
  [`id AKIA${'ABCDEFGH12345678'}.`, `AKIA${'ABCDEFGH12345678'}`],
  [`before\r\n${PEM}\r\nafter`, PEM],
  ['postgres://app:s3cret@db.test/main', 's3cret'],
  [`Authorization: Bearer ${RANDOM}`, RANDOM],
  [`SESSION_SECRET=${RANDOM}\n`, RANDOM],
  [`{ "apiKey": "${RANDOM}" }`, RANDOM],
])('a secret is found in %j', (text, secret) => {
  expect(found('secrets', text)).toEqual([secret]);
});

test('an excerpt that ends inside a private key is covered too', () => {
  expect(found('secrets', PEM.slice(0, 70))).toEqual([PEM.slice(0, 70)]);
});

test('ordinary code holds no secret', () => {
  const code = `const token = process.env.GITHUB_TOKEN_V2; const apiKey = readSecretFromVault2(name); password: z.string().min(12)
    class="sk-circle-bounce-animation"; npm_config_registry_address; tokenizer = './models/bpe-50257.json'; https://host.test:8080/a@b`;
  expect(found('secrets', code)).toEqual([]);
});

test('personal data is found, and numbers that only look like it are not', () => {
  const data = [
    'zoë@example.test',
    '+44 20 7946 0958',
    '078-05-1120',
    '4111 1111 1111 1111',
    'GB82 WEST 1234 5698 7654 32',
  ];
  expect(found('personal', data.join(', '))).toEqual(data);
  expect(found('personal', 'react@19.3.1 at 1798897735697, 4111 1111 1111 1112, 2027-01-02, @scope/pkg')).toEqual([]);
});

test('however the reply is cut into pieces, every placeholder is put back', async () => {
  const text = fc
    .array(fc.constantFrom('berth-', 'b', 'redacted-', ' ', 'a"\n', 'SECRET', 'é'))
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(text, fc.integer({ min: 1, max: 40 }), async (original, size) => {
      const redaction = new Redaction();
      const spans = [...original.matchAll(/SECRET/g)].flatMap(({ index }) => [
        [index, index + 4],
        [index + 2, index + 6],
      ]);
      const hidden = redaction.apply(original, spans);
      expect(hidden).not.toMatch(/SE|RET/);
      async function* reply() {
        for (let at = 0; at < hidden.length; at += size)
          yield { type: 'text-delta', id: '0', delta: hidden.slice(at, at + size) };
        yield { type: 'finish' };
      }
      let restored = '';
      for await (const event of redaction.restore(reply(), false)) restored += event.delta ?? '';
      expect(restored).toBe(original);
    }),
    { seed: 20270102, numRuns: 300 },
  );
});
