import { canonicalKeys, contributions, keysOf, keysOfEvent, runCommand } from '@/_shell/index.ts';
import { isMac } from '@/_ui/index.ts';
import { encodeFile } from './files.ts';
import type { Send } from './stream.ts';

/** The key code of every key that an input method takes for itself. */
const COMPOSING = 229;

export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: KeyboardEvent | MouseEvent): number {
  return Number(altKey) + Number(ctrlKey) * 2 + Number(metaKey) * 4 + Number(shiftKey) * 8;
}

function textOf(event: KeyboardEvent): string {
  if (event.metaKey) return '';
  // Windows reports AltGr as Ctrl with Alt, and on a Mac Option types characters.
  const isShortcut = !event.getModifierState('AltGraph') && (isMac ? event.ctrlKey : event.ctrlKey !== event.altKey);
  if (isShortcut) return '';
  return event.key === 'Enter' ? '\r' : [...event.key].length === 1 ? event.key : '';
}

function isPaste({ keyCode, key, shiftKey, altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return (keyCode === 86 && !altKey && (isMac ? metaKey : ctrlKey)) || (key === 'Insert' && shiftKey);
}

/** A page gets Ctrl with a letter, except for those that a browser keeps for itself. */
function browserCommandFor(event: KeyboardEvent): string | undefined {
  const keys = event.ctrlKey && keysOfEvent(event);
  return contributions('commands').find(
    (command) =>
      keys && command.id.startsWith('browser.') && keysOf(command).some((each) => canonicalKeys(each) === keys),
  )?.id;
}

export interface KeyboardOptions {
  /** Returns true for a key that a popup has used. */
  intercept(event: KeyboardEvent): boolean;
  /** Whether the page is DevTools, which have their own use for a browser's shortcuts. */
  takesAllKeys: boolean;
}

/** Sends what is typed in `field` to the page. The user's own browser does the work of layouts, dead keys and IME. */
export function forwardKeyboard(
  field: HTMLTextAreaElement,
  send: Send,
  options: KeyboardOptions,
  signal: AbortSignal,
): void {
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => unknown,
  ): void => field.addEventListener(type, listener, { signal });
  const down = new Map<string, KeyboardEvent>();
  const sendKey = (event: KeyboardEvent, isDown: boolean): void => {
    const { key, code, keyCode, location, repeat: isRepeat } = event;
    send({
      type: 'key',
      isDown,
      key,
      code,
      keyCode,
      location,
      isRepeat,
      text: textOf(event),
      modifiers: modifiersOf(event),
    });
  };
  const releaseAll = (): void => {
    for (const event of down.values()) sendKey(event, false);
    down.clear();
  };

  on('keydown', (event) => {
    if (event.isComposing || event.keyCode === COMPOSING || event.key === 'Dead' || isPaste(event)) return;
    event.preventDefault();
    const command = options.takesAllKeys ? undefined : browserCommandFor(event);
    if (command) return runCommand(command);
    // A key that is replayed from a native view, for its shortcut's sake, has reached the page already.
    if (!event.isTrusted || options.intercept(event)) return;
    down.set(event.code, event);
    return sendKey(event, true);
  });
  on('keyup', (event) => {
    if (down.delete(event.code)) sendKey(event, false);
    // A Mac reports no release of a key that was pressed with Command.
    if (event.key === 'Meta') releaseAll();
  });
  on('blur', releaseAll);

  on('compositionupdate', ({ data: text }) => send({ type: 'compose', text }));
  on('compositionend', ({ data: text }) => {
    send({ type: text ? 'text' : 'compose', text });
    field.value = '';
  });
  // An on-screen keyboard, an emoji picker and dictation send no keys.
  on('beforeinput', (event) => {
    if (event.isComposing || event.inputType.includes('Composition')) return;
    event.preventDefault();
    const key = { deleteContentBackward: 'Backspace', insertLineBreak: 'Enter' }[event.inputType];
    if (event.data) send({ type: 'text', text: event.data });
    else if (key) {
      const pressed = new KeyboardEvent('keydown', { key, code: key, keyCode: key === 'Enter' ? 13 : 8 });
      for (const isDown of [true, false]) sendKey(pressed, isDown);
    }
  });
  on('paste', async (event) => {
    event.preventDefault();
    const data = event.clipboardData;
    if (!data) return;
    const [text, html] = [data.getData('text/plain'), data.getData('text/html')];
    send({ type: 'paste', text, html, files: await Promise.all([...data.files].map(encodeFile)) });
  });
  for (const command of ['copy', 'cut'] as const) on(command, () => send({ type: 'edit', command }));
}
