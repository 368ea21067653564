import type { DockviewApi } from 'dockview-react';

/** A phone has no room for groups side by side, so there the active one fills the dock. The stored splits stay. */
export function fillWhenNarrow(dock: DockviewApi): () => void {
  const narrow = matchMedia('(max-width: 639px)');
  const fill = (): void => {
    const group = dock.activeGroup?.api;
    if (narrow.matches && dock.groups.length > 1 && group && !group.isMaximized()) group.maximize();
  };
  const fillSoon = (): void => queueMicrotask(fill);
  const onResize = (): void => (narrow.matches ? fill() : dock.exitMaximizedGroup());
  const listeners = [dock.onDidActiveGroupChange(fillSoon), dock.onDidLayoutFromJSON(fillSoon)];
  narrow.addEventListener('change', onResize);
  fill();
  return () => {
    narrow.removeEventListener('change', onResize);
    for (const listener of listeners) listener.dispose();
  };
}
