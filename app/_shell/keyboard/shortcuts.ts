import type { Command } from '../contributions.ts';
import { applies, currentShortcuts, keysOf, runCommand } from '../state/commands.ts';
import { contributions } from '../state/registry.ts';
import { canonicalKeys, keysOfEvent } from './key-names.ts';

/** Ctrl with one of these is a control character, which a terminal's programs need. */
function isControlCharacter(event: KeyboardEvent, keys: string): boolean {
  return event.ctrlKey && /^(Mod|Ctrl)\+[A-Z[\]\\]$/.test(keys);
}

/** A shortcut that the user chose comes before a default. */
function commandFor(keys: string): Command | undefined {
  const shortcuts = currentShortcuts();
  const bound = contributions('commands').filter(
    (command) => keysOf(command, shortcuts).some((each) => canonicalKeys(each) === keys) && applies(command),
  );
  return bound.find((command) => command.id in shortcuts) ?? bound[0];
}

/** Listens before any pane does, so that shortcuts work in the editor, the terminal and the browser alike. */
export function listenForShortcuts(): void {
  const onKeyDown = (event: KeyboardEvent): void => {
    const keys = keysOfEvent(event);
    if (!keys || !/^(Mod|Ctrl|Meta|Alt)\+|F\d/.test(keys)) return;
    const within = (selector: string): boolean => event.target instanceof Element && !!event.target.closest(selector);
    if (within('[data-records-keys]') || (within('[data-raw-keys]') && isControlCharacter(event, keys))) return;
    const command = commandFor(keys);
    if (!command || (within('[data-modal]') && !command.id.startsWith('palette.'))) return;
    event.preventDefault();
    event.stopPropagation();
    void runCommand(command.id);
  };
  addEventListener('keydown', onKeyDown, { capture: true });
}
