import { isMac } from '@/_ui/index.ts';

const MODIFIERS = ['Mod', 'Ctrl', 'Meta', 'Alt', 'Shift'];
const MOD = isMac ? 'Meta' : 'Ctrl';
const PUNCTUATION: Record<string, string> = {
  Backquote: '`',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Comma: ',',
  Period: '.',
  Slash: '/',
  Space: 'Space',
};

/** One spelling for each chord on this system: `Shift+Ctrl+P` is `Mod+Shift+P` on Linux. */
export function canonicalKeys(keys: string): string {
  const parts = keys.split('+').map((part) => (part === MOD ? 'Mod' : part));
  return [...MODIFIERS.filter((modifier) => parts.includes(modifier)), parts.at(-1)].join('+');
}

/** A letter goes by what it types, which suits Dvorak and AZERTY. Where it types no Latin letter, by its place. */
export function nameOfKey({ key, code }: KeyboardEvent): string {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  if (Object.values(PUNCTUATION).includes(key) && !code.startsWith('Digit')) return key;
  return PUNCTUATION[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? key;
}

/** The chord that was pressed. Undefined for a modifier alone, and for keys that are composing text. */
export function keysOfEvent(event: KeyboardEvent): string | undefined {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  // Autofill sends events with no key.
  if (!key || ['Control', 'Meta', 'Alt', 'Shift'].includes(key) || event.isComposing) return undefined;
  if (!isMac && event.getModifierState('AltGraph')) return undefined;
  const held = [ctrlKey && 'Ctrl', metaKey && 'Meta', altKey && 'Alt', shiftKey && 'Shift'].filter(Boolean);
  return canonicalKeys([...held, nameOfKey(event)].join('+'));
}
