import type { Protocol } from 'puppeteer-core';
import type { PaneMessage } from '../../../protocol/browser/browser-stream.ts';

type KeyMessage = Extract<PaneMessage, { type: 'key' }>;

const ALT = 1;
const CONTROL = 2;
const META = 4;
const SHIFT = 8;

/** On a Mac these are the system's work, not the page's, so Chromium does none of them unless it is told. */
const MAC_COMMANDS: Record<string, string> = {
  [`${META} a`]: 'selectAll',
  [`${META} c`]: 'copy',
  [`${META} x`]: 'cut',
  [`${META} z`]: 'undo',
  [`${META | SHIFT} z`]: 'redo',
  [`${META} backspace`]: 'deleteToBeginningOfLine',
  [`${ALT} backspace`]: 'deleteWordBackward',
  [`${ALT} delete`]: 'deleteWordForward',
  [`${CONTROL} d`]: 'deleteForward',
  [`${CONTROL} h`]: 'deleteBackward',
  [`${CONTROL} k`]: 'deleteToEndOfParagraph',
  [`${CONTROL} t`]: 'transpose',
};

/** With Shift, each extends the selection. */
const MAC_MOVES: Record<string, string> = {
  [`${META} arrowleft`]: 'moveToBeginningOfLine',
  [`${META} arrowright`]: 'moveToEndOfLine',
  [`${META} arrowup`]: 'moveToBeginningOfDocument',
  [`${META} arrowdown`]: 'moveToEndOfDocument',
  [`${ALT} arrowleft`]: 'moveWordLeft',
  [`${ALT} arrowright`]: 'moveWordRight',
  [`${CONTROL} a`]: 'moveToBeginningOfParagraph',
  [`${CONTROL} e`]: 'moveToEndOfParagraph',
  [`${CONTROL} b`]: 'moveBackward',
  [`${CONTROL} f`]: 'moveForward',
  [`${CONTROL} n`]: 'moveDown',
  [`${CONTROL} p`]: 'moveUp',
};

export interface Platforms {
  isUserOnMac: boolean;
  isPageOnMac: boolean;
}

/** A page looks for the shortcut key of the system that it runs on, which need not be the user's. */
export function modifiersFor(modifiers: number, { isUserOnMac, isPageOnMac }: Platforms): number {
  if (isUserOnMac === isPageOnMac) return modifiers;
  const [users, pages] = isUserOnMac ? [META, CONTROL] : [CONTROL, META];
  return modifiers & users ? (modifiers & ~users) | pages : modifiers;
}

function commandFor({ key, keyCode, modifiers }: KeyMessage, platforms: Platforms): string | undefined {
  if (!platforms.isUserOnMac && !platforms.isPageOnMac) return undefined;
  // On a layout with no Latin letters, the key's code still names the letter.
  const name = keyCode >= 65 && keyCode <= 90 ? String.fromCharCode(keyCode).toLowerCase() : key.toLowerCase();
  const asOnMac = platforms.isUserOnMac ? modifiers : modifiersFor(modifiers, platforms);
  const move = MAC_MOVES[`${asOnMac & ~SHIFT} ${name}`];
  if (move) return asOnMac & SHIFT ? `${move}AndModifySelection` : move;
  return MAC_COMMANDS[`${asOnMac} ${name}`];
}

export function keyEventFor(message: KeyMessage, platforms: Platforms): Protocol.Input.DispatchKeyEventRequest {
  const { isDown, key, code, keyCode, location, isRepeat, text } = message;
  const command = isDown ? commandFor(message, platforms) : undefined;
  const isTyping = isDown && text !== '' && !command;
  return {
    type: isTyping ? 'keyDown' : isDown ? 'rawKeyDown' : 'keyUp',
    ...{ key, code, location, windowsVirtualKeyCode: keyCode, autoRepeat: isRepeat, isKeypad: location === 3 },
    // AltGr and Option have done their work once they have chosen the character.
    modifiers: isTyping && key !== 'Enter' ? message.modifiers & SHIFT : modifiersFor(message.modifiers, platforms),
    ...(isTyping && { text, unmodifiedText: text }),
    ...(command && { commands: [command] }),
  };
}
