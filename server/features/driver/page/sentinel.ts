/**
 * Runs in the driver's world from the start of every document. It tells the server which secrets the user enters, so
 * that they can be kept out of what an agent reads later, when the field is long gone.
 */
import { SECRET_BINDING, type Secret } from './api.ts';
import { isSecretField, oncePasswords } from './secrets.ts';

function report(field: unknown): void {
  if (!isSecretField(field) || !field.value) return;
  if (field.type === 'password') oncePasswords.add(field);
  const secret: Secret = { name: field.name, value: field.value };
  Reflect.get(globalThis, SECRET_BINDING)?.(JSON.stringify(secret));
}

addEventListener('input', (event) => report(event.composedPath()[0]), true);
addEventListener(
  'formdata',
  ({ target }) => (target as HTMLFormElement).querySelectorAll('input').forEach(report),
  true,
);
new MutationObserver((records) => {
  for (const { target, oldValue } of records) if (oldValue === 'password') oncePasswords.add(target);
}).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
