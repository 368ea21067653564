import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { consequenceOf } from './consequence.ts';
import { Secrets } from './secrets.ts';

const FORM = {
  method: 'get',
  action: '',
  isSearch: false,
  hasCard: false,
  hasMessage: false,
  showsPrice: false,
};

test.each([
  ['Place your order', 'buy or pay'],
  ['Jetzt zahlungspflichtig bestellen', 'buy or pay'],
  ['立即购买', 'buy or pay'],
  ['Ｄｅｌｅｔｅ', 'delete'],
  ['Удалить аккаунт', 'delete'],
  ['حذف', 'delete'],
  ['Publier', 'publish'],
  ['Enviar mensaje', 'send'],
  ['Payload', undefined],
  ['Deleted items', undefined],
  ['Submit', undefined],
  ['Add to cart', undefined],
])('a button named %s: %s', (words, expected) => {
  expect(consequenceOf({ words, hints: '' })).toBe(expected);
});

test.each([
  [{ form: { ...FORM, hasCard: true } }, 'buy or pay'],
  [{ form: { ...FORM, showsPrice: true } }, 'buy or pay'],
  [{ form: { ...FORM, method: 'DELETE' } }, 'delete'],
  [{ form: { ...FORM, action: '/items/3/destroy' } }, 'delete'],
  [{ form: { ...FORM, method: 'post' } }, 'send'],
  [{ form: { ...FORM, hasMessage: true } }, 'send'],
  [{ form: { ...FORM, isSearch: true, showsPrice: true } }, undefined],
  [{ form: FORM }, undefined],
  [{ href: '/items/3', method: 'delete' }, 'delete'],
  [{ words: '', hints: 'icon icon-trash' }, 'delete'],
  [{ words: 'Yes', question: 'Delete this repository?' }, 'delete'],
  [{ words: 'Cancel', question: 'Delete this repository?' }, undefined],
  [{ words: 'os.remove()', href: 'os.html' }, undefined],
])('by structure, %j: %s', (trigger, expected) => {
  expect(consequenceOf({ words: 'Qapla', hints: '', ...trigger })).toBe(expected);
});

test('a noted secret is gone from every usual encoding of a body', () => {
  const password = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 20 }).map((rest) => `Zq9${rest}xK7`);
  fc.assert(
    fc.property(password, (value) => {
      const secrets = new Secrets();
      secrets.note({ name: 'field', value });
      const bodies = [
        JSON.stringify({ a: { b: value } }),
        new URLSearchParams({ a: value }).toString(),
        `?a=${encodeURIComponent(value)}`,
        `You typed ${value}.`,
      ];
      for (const body of bodies) expect(secrets.scrubData(body)).not.toMatch(/Zq9|xK7/);
    }),
    { seed: 1 },
  );
});

test('an unseen secret is known by its key or its check digit', () => {
  const { scrubData } = new Secrets();
  expect(scrubData('{"user":"ada","newPassword":"a\\"b","card":{"cvc":123}}')).toBe(
    '{"user":"ada","newPassword":"[hidden]","card":{"cvc":"[hidden]"}}',
  );
  expect(scrubData('user%5Bpassword%5D=abc&otp=1&page=2')).toBe('user%5Bpassword%5D=[hidden]&otp=[hidden]&page=2');
  expect(scrubData('<input value="abc" type=password><input value="ada">')).toBe(
    '<input value="[hidden]" type=password><input value="ada">',
  );
  expect(scrubData(JSON.stringify({ body: JSON.stringify({ password: 'abc' }), code: 404 }))).toMatch(
    /^(?!.*abc).*404/,
  );
  expect(scrubData('name="pwd"\r\n\r\nabc\r\n')).toBe('name="pwd"\r\n\r\n[hidden]\r\n');
  expect(scrubData('{user: "ada", cvc: "123"} http://ada:abc@host/')).toBe(
    '{user: "ada", cvc: [hidden]} http://ada:[hidden]@host/',
  );
  expect(scrubData('2223003122003222. 3782 822463 10005 12/30')).toBe('[hidden]. [hidden] 12/30');
  expect(scrubData('paid with 5555 5555 5555 4444, order 5555555555554445')).toBe(
    'paid with [hidden], order 5555555555554445',
  );
});
