import { isUnder } from '@protocol/files/paths.ts';
import type { DragEvent, HTMLAttributes } from 'react';
import { act } from './lazy-actions.ts';
import type { TreeModel } from './model.ts';

const PATHS_TYPE = 'application/x-berth-paths';
/** A closed folder opens when something is held over it this long. */
const OPEN_AFTER_MS = 600;

/** A drag's own data cannot be read before the drop. */
let dragged: { projectId: string; paths: string[] } | undefined;
let opening: ReturnType<typeof setTimeout> | undefined;

export function pathAt({ target }: { target: EventTarget }): string | undefined {
  return (target as Element).closest<HTMLElement>('[data-path]')?.dataset.path;
}

/** Dragging within the tree moves, or with Ctrl or Alt copies. Files dropped from the desktop are uploaded. */
export function dragHandlers(model: TreeModel): HTMLAttributes<HTMLElement> {
  const aimAt = (dropFolder: string | undefined): void => {
    if (dropFolder === model.state.dropFolder) return;
    model.set({ dropFolder });
    clearTimeout(opening);
    if (dropFolder) opening = setTimeout(() => model.toggle(dropFolder, true), OPEN_AFTER_MS);
  };
  const ownPaths = (): string[] | undefined => (dragged?.projectId === model.projectId ? dragged.paths : undefined);
  const isCopy = (event: DragEvent): boolean => event.ctrlKey || event.altKey;
  const hover = (event: DragEvent): void => {
    const folder = model.folderFor(pathAt(event));
    const paths = ownPaths();
    const isWelcome = paths ? !paths.some((path) => isUnder(folder, path)) : event.dataTransfer.types.includes('Files');
    aimAt(isWelcome ? folder : undefined);
    if (!isWelcome) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = paths && !isCopy(event) ? 'move' : 'copy';
  };
  return {
    onDragStart: (event) => {
      const path = pathAt(event);
      if (path === undefined) return;
      if (!model.state.selected.has(path)) model.select([path]);
      dragged = { projectId: model.projectId, paths: [...model.state.selected] };
      event.dataTransfer.effectAllowed = 'copyMove';
      event.dataTransfer.setData(PATHS_TYPE, JSON.stringify(dragged));
      event.dataTransfer.setData('text/plain', dragged.paths.join('\n'));
      // On the row itself, since it may have been scrolled out of the tree by the time that the drag ends.
      const end = (): void => {
        dragged = undefined;
        aimAt(undefined);
      };
      event.target.addEventListener('dragend', end, { once: true });
    },
    onDragEnter: hover,
    onDragOver: hover,
    onDragLeave: (event) => event.currentTarget.contains(event.relatedTarget as Node | null) || aimAt(undefined),
    onDrop: (event) => {
      const folder = model.state.dropFolder;
      const paths = ownPaths();
      dragged = undefined;
      aimAt(undefined);
      if (folder === undefined) return;
      event.preventDefault();
      if (paths) {
        const how = isCopy(event) ? 'copy' : 'move';
        void act(how, (actions) => actions.transfer(model, paths, folder, how));
        return;
      }
      // The items are readable only during the event.
      const items = [...event.dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []);
      void act('upload', (actions) => actions.upload(model, items, folder));
    },
  };
}
