export type * from './contributions.ts';
export { runCommand, useShortcut } from './state/commands.ts';
export { activatePane, closePane, type OpenPaneOptions, openPane, switchSpace, updatePane } from './state/panes.ts';
export { contributions } from './state/registry.ts';
export {
  currentContext,
  currentPanes,
  showPalette,
  showView,
  useActivePane,
  usePanes,
  useProjectId,
  useSpace,
} from './state/store.ts';
export { StatusItem } from './status-item.tsx';
