import { readCollection, useSetting } from '@/_client/index.ts';
import { type MenuEntry, tryTo } from '@/_ui/index.ts';
import type { Command } from '../contributions.ts';
import { contributions } from './registry.ts';
import { currentContext } from './store.ts';

export const SHORTCUTS_SETTING = 'keyboard.shortcuts';

/** The user's shortcuts by command id. Each list replaces that command's defaults. */
export type Shortcuts = Record<string, string[]>;

export function findCommand(id: string): Command | undefined {
  return contributions('commands').find((command) => command.id === id);
}

export function currentShortcuts(): Shortcuts {
  return (readCollection('settings')?.get(SHORTCUTS_SETTING)?.value ?? {}) as Shortcuts;
}

export function keysOf(command: Command, shortcuts: Shortcuts = currentShortcuts()): string[] {
  return shortcuts[command.id] ?? [command.keys ?? []].flat();
}

export function applies(command: Command): boolean {
  return command.when?.(currentContext()) ?? true;
}

export function fullTitle({ category, title }: Command): string {
  return category ? `${category}: ${title}` : title;
}

/** Runs a command of any feature. A failure is shown, and resolves to undefined. */
export function runCommand(id: string, args?: Record<string, unknown>): Promise<unknown> {
  const command = findCommand(id);
  return tryTo(`run “${command?.title.replace('…', '') ?? id}”`, () => {
    if (!command) throw new Error('There is no such command.');
    return command.run(currentContext(), args);
  });
}

/** A command as a menu entry, with its shortcut. */
export function commandEntry(id: string): MenuEntry {
  const command = findCommand(id);
  if (!command) return undefined;
  const { title: label, icon } = command;
  return { label, icon, keys: keysOf(command)[0], disabled: !applies(command), run: () => runCommand(id) };
}

/** A command's first shortcut, as the user has bound it. */
export function useShortcut(id: string): string | undefined {
  const shortcuts = useSetting<Shortcuts>(SHORTCUTS_SETTING);
  const command = findCommand(id);
  return command && keysOf(command, shortcuts)[0];
}
