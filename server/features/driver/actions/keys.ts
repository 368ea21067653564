import type { Protocol } from 'puppeteer-core';
import { ToolError } from '../../../protocol/result.ts';

export const MODIFIERS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 } as const;

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string | undefined;
  modifiers: number;
}

const NAMED: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27, PageUp: 33, PageDown: 34 },
  ...{ End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Insert: 45, Delete: 46 },
  ...{ Meta: 91, ContextMenu: 93 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};
const ALIASES: Record<string, string> = {
  ...{ ctrl: 'Control', cmd: 'Meta', command: 'Meta', option: 'Alt', esc: 'Escape', return: 'Enter', del: 'Delete' },
  ...{ space: ' ', up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
  ...Object.fromEntries(Object.keys(NAMED).map((name) => [name.toLowerCase(), name])),
};
/** The other keys of a US keyboard: plain, shifted, code and legacy key code. */
const SYMBOLS: [string, string, string, number][] = [
  [' ', '', 'Space', 32],
  [';', ':', 'Semicolon', 186],
  ['=', '+', 'Equal', 187],
  [',', '<', 'Comma', 188],
  ['-', '_', 'Minus', 189],
  ['.', '>', 'Period', 190],
  ['/', '?', 'Slash', 191],
  ['`', '~', 'Backquote', 192],
  ['[', '{', 'BracketLeft', 219],
  ['\\', '|', 'Backslash', 220],
  [']', '}', 'BracketRight', 221],
  ["'", '"', 'Quote', 222],
  ...[...')!@#$%^&*('].map((shifted, digit): [string, string, string, number] => [
    `${digit}`,
    shifted,
    `Digit${digit}`,
    48 + digit,
  ]),
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter): [string, string, string, number] => [
    letter.toLowerCase(),
    letter,
    `Key${letter}`,
    letter.charCodeAt(0),
  ]),
];
/** On a Mac the menu bar does these, and a headless browser has none. */
const COMMANDS: Record<string, string> = { KeyA: 'selectAll', KeyZ: 'undo' };

export function keyOfCharacter(character: string): Key {
  const [, shifted, code = '', keyCode = 0] =
    SYMBOLS.find((each) => each[0] === character || each[1] === character) ?? [];
  return { key: character, code, keyCode, text: character, modifiers: character === shifted ? MODIFIERS.Shift : 0 };
}

/** Reads a chord such as `Enter`, `Control+Shift+k` or `Control++`. */
export function parseChord(chord: string): Key {
  const names = chord
    .split(/\+(?=.)/)
    .map((name) => (Object.hasOwn(ALIASES, name.toLowerCase()) ? (ALIASES[name.toLowerCase()] ?? '') : name));
  const last = names.pop() ?? '';
  const isCharacter = [...last].length === 1 && !/\p{Cc}/u.test(last);
  if ((!isCharacter && !Object.hasOwn(NAMED, last)) || !names.every((name) => Object.hasOwn(MODIFIERS, name))) {
    const shown = JSON.stringify(chord.slice(0, 40));
    throw new ToolError(
      'VALIDATION_ERROR',
      `${shown} is not a key. Give one such as Enter, ArrowDown, a or Control+Shift+k.`,
    );
  }
  const modifiers = names.reduce((bits, name) => bits | MODIFIERS[name as keyof typeof MODIFIERS], 0);
  const isShortcut = (modifiers & ~MODIFIERS.Shift) !== 0;
  const hasShift = (modifiers & MODIFIERS.Shift) !== 0;
  // `Control+A` means the key, with no Shift.
  const shifted = SYMBOLS.find(([plain]) => plain === last)?.[1] || last;
  const key = isCharacter
    ? keyOfCharacter(hasShift ? shifted : isShortcut ? last.toLowerCase() : last)
    : { key: last, code: last, keyCode: NAMED[last] ?? 0, text: last === 'Enter' ? '\r' : undefined, modifiers: 0 };
  return { ...key, text: isShortcut ? undefined : key.text, modifiers: modifiers | key.modifiers };
}

export function eventsOf({ key, code, keyCode, text, modifiers }: Key): Protocol.Input.DispatchKeyEventRequest[] {
  const common = { key, code, windowsVirtualKeyCode: keyCode, modifiers };
  const command = modifiers === MODIFIERS.Control || modifiers === MODIFIERS.Meta ? COMMANDS[code] : undefined;
  return [
    { ...common, type: text ? 'keyDown' : 'rawKeyDown', text, commands: command ? [command] : undefined },
    { ...common, type: 'keyUp' },
  ];
}
