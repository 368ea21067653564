import { shellCommands } from './commands/index.ts';
import type { Feature } from './contributions.ts';
import { guardClosing } from './keyboard/close-guard.ts';
import { listenForShortcuts } from './keyboard/shortcuts.ts';
import { openMenusOnLongPress } from './long-press.ts';
import { registerFeatures } from './state/registry.ts';
import { followSpaces } from './state/spaces.ts';
import { dropFocusRequest } from './state/store.ts';

/** Connects, and sets up what lasts as long as the page. */
export function startShell(features: readonly Feature[]): void {
  followSpaces();
  registerFeatures([...features, { commands: shellCommands(features) }]);
  guardClosing();
  listenForShortcuts();
  openMenusOnLongPress();
  addEventListener('pointerdown', dropFocusRequest, { capture: true });
}
