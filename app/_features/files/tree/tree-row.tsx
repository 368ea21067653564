import { baseName } from '@protocol/files/paths.ts';
import type { Mark } from '@protocol/git/git.ts';
import clsx from 'clsx';
import { ChevronRight, CornerDownRight } from 'lucide-react';
import { memo, type ReactNode, useEffect } from 'react';
import { watchChannel } from '@/_client/index.ts';
import { FileIcon } from '@/_ui/index.ts';
import type { EntryRow } from './rows.ts';

const INDENT = 12;
/** A name of more characters is likely cut short, and gets a tooltip. */
const LONG_NAME = 22;
const MARK_TEXT: Record<Mark['tone'], string> = {
  added: 'text-success',
  modified: 'text-warning',
  deleted: 'text-danger',
  conflict: 'text-danger',
};
const LINK_WORDS = { inside: 'Link', outside: 'Link that leads outside the project', broken: 'Broken link' };

/** The indent of a row, with a guide for each level. */
export function Indent({ depth }: { depth: number }): ReactNode {
  return (
    <span
      className="-mr-1 h-full shrink-0 bg-[linear-gradient(to_right,transparent_7px,var(--color-line)_7px_8px,transparent_8px)] bg-size-[12px_100%]"
      style={{ width: depth * INDENT }}
    />
  );
}

interface TreeRowProps extends Omit<EntryRow, 'type'> {
  id: string | undefined;
  isOpen: boolean;
  isSelected: boolean;
  isCut: boolean;
  isDropTarget: boolean;
  mark: Mark | undefined;
}

/** `id` is given to the row that the keyboard is on. The tree handles every row's events. */
export const TreeRow = memo(function TreeRow(props: TreeRowProps): ReactNode {
  const { entry, depth, position, siblings, id, isOpen, isSelected, isCut, isDropTarget, mark } = props;
  const { path, kind, ignored, link } = entry;
  const facts = [mark?.label, ignored && 'Ignored', link && LINK_WORDS[link]].filter(Boolean).join(', ');
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the tree holds the focus, and names this row as its active descendant
    <div
      role="treeitem"
      id={id}
      draggable
      data-path={path}
      aria-label={baseName(path)}
      aria-description={facts || undefined}
      aria-level={depth + 1}
      aria-posinset={position}
      aria-setsize={siblings}
      aria-expanded={kind === 'folder' ? isOpen : undefined}
      aria-selected={isSelected}
      data-tip={
        facts || baseName(path).length + depth * 2 > LONG_NAME ? [path, facts].filter(Boolean).join(' · ') : undefined
      }
      className={clsx(
        'mx-1 flex h-6 select-none items-center gap-1 pr-2 pl-1 inset-ring-accent-text',
        isDropTarget ? 'bg-selected' : 'rounded-md',
        !isDropTarget && (isSelected ? 'bg-pressed group-focus/tree:bg-selected' : 'hover:bg-hover'),
        id && 'group-focus-visible/tree:inset-ring',
        isCut && 'opacity-60',
        mark ? MARK_TEXT[mark.tone] : ignored && 'text-faint',
      )}
    >
      <Indent depth={depth} />
      {kind === 'folder' ? (
        <ChevronRight className={clsx('size-3.5 text-faint', isOpen && 'rotate-90')} />
      ) : (
        <span className="w-3.5 shrink-0" />
      )}
      <FileIcon path={path} isFolder={kind === 'folder'} isOpen={isOpen} className={clsx(ignored && 'opacity-55')} />
      <span className="ml-0.5 min-w-0 flex-1 overflow-hidden text-ellipsis whitespace-pre">{baseName(path)}</span>
      {link && <CornerDownRight className={clsx('size-3', link === 'inside' ? 'text-faint' : 'text-warning')} />}
      {mark && (
        <span
          data-letter={mark.letter || undefined}
          className="grid w-3 shrink-0 place-items-center font-medium text-xs data-letter:before:content-[attr(data-letter)]"
        >
          {!mark.letter && <span className="size-1.5 rounded-full bg-current opacity-70" />}
        </span>
      )}
    </div>
  );
});

/** Has the server watch an ignored folder for as long as it is open. */
export function OpenFolder({ projectId, path }: { projectId: string; path: string }): null {
  useEffect(() => watchChannel('openFolders', `${projectId}/${path}`, () => {}), [projectId, path]);
  return null;
}
