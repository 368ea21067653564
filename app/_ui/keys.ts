export const isMac = /Mac|iPhone|iPad/.test(globalThis.navigator?.platform ?? '');

const NAMES: Record<string, string> = {
  ...(isMac
    ? { Mod: '⌘', Meta: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧', Backspace: '⌫' }
    : { Mod: 'Ctrl', Meta: 'Win', Delete: 'Del' }),
  Enter: '↵',
  Escape: 'Esc',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
  PageUp: 'PgUp',
  PageDown: 'PgDn',
};

/** The caps of a shortcut such as `Mod+Shift+P`, as this system prints them. */
export function keyCaps(keys: string): string[] {
  return keys.split('+').map((key) => NAMES[key] ?? key);
}

export function formatKeys(keys: string): string {
  return keyCaps(keys).join(isMac ? '' : '+');
}
