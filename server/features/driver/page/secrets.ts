import { CARD_FIELD, SECRET_FIELD, spaceWords } from './secret-words.ts';

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const NOT_TYPED = /^(checkbox|radio|button|submit|reset|image|file|range|color|search)$/;
const CODE = /\b(code|token|c[oó]digo|codice|kod)\b|код/;
const PUBLIC_CODE = /zip|post|area|country|dial|sort|bank|branch|promo|coupon|discount|product|item|индекс/;
const world = globalThis as { oncePasswords?: WeakSet<Node> };
world.oncePasswords ??= new WeakSet();
/** Fields that a "show password" button has turned into text. The sentinel and the driver share the set. */
export const oncePasswords = world.oncePasswords;

export function isField(node: unknown): node is Field {
  return node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement || node instanceof HTMLSelectElement;
}

function wordsOf(field: Field): string {
  const attributes = ['autocomplete', 'name', 'id', 'aria-label', 'placeholder'].map((name) =>
    field.getAttribute(name),
  );
  const labels = [...(field.labels ?? []), ...(field.ariaLabelledByElements ?? [])];
  return spaceWords([...attributes, ...labels.map((label) => label.textContent?.slice(0, 60))].join(' , '));
}

export function isCardField(field: Field): boolean {
  return !NOT_TYPED.test(field.type) && CARD_FIELD.test(wordsOf(field));
}

/** A field for a password, a one-time code or a card. */
export function isSecretField(node: unknown): node is Field {
  if (!isField(node) || NOT_TYPED.test(node.type)) return false;
  if (node.type === 'password' || oncePasswords.has(node)) return true;
  const words = wordsOf(node);
  if (SECRET_FIELD.test(words) || CARD_FIELD.test(words)) return true;
  const takesFewDigits =
    node instanceof HTMLInputElement &&
    node.maxLength >= 4 &&
    node.maxLength <= 8 &&
    (node.inputMode === 'numeric' || /^(tel|number)$/.test(node.type) || /\\d|0-9/.test(node.pattern));
  if (takesFewDigits && CODE.test(words) && !PUBLIC_CODE.test(words)) return true;
  // A code is often asked for one digit to a box.
  if (node instanceof HTMLInputElement && node.maxLength === 1) {
    const boxes = node.parentElement?.parentElement?.querySelectorAll('input[maxlength="1"]').length ?? 0;
    if (boxes >= 4 && boxes <= 8) return true;
  }
  return /disc|circle|square/.test(getComputedStyle(node).getPropertyValue('-webkit-text-security'));
}
