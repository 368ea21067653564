export { afterPaint } from './after-paint.ts';
export { CommandButton } from './command-button.tsx';
export type * from './contributions.ts';
export { GonePane } from './dock/gone-pane.tsx';
export { canonicalKeys, keysOfEvent, nameOfKey } from './keyboard/key-names.ts';
export {
  commandEntry,
  fullTitle,
  keysOf,
  runCommand,
  SHORTCUTS_SETTING,
  type Shortcuts,
  useShortcut,
} from './state/commands.ts';
export { activatePane, closePane, openPane, updatePane } from './state/panes.ts';
export { contributions } from './state/registry.ts';
export { showView } from './state/sidebar.ts';
export { switchSpace } from './state/spaces.ts';
export {
  currentContext,
  currentPanes,
  showPalette,
  useActivePane,
  useProjectId,
  useSpace,
} from './state/store.ts';
export { StatusItem } from './status-item.tsx';
