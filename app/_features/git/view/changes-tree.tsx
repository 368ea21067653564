import { parentOf } from '@protocol/files/paths.ts';
import { type GitFile, MARKS } from '@protocol/git/git.ts';
import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type KeyboardEvent, memo, type ReactNode, useCallback, useId, useMemo, useRef, useState } from 'react';
import { ChangeMark } from '@/_features/checkpoint/index.ts';
import { Badge, FileIcon, IconButton, showMenu, VirtualList, type VirtualListHandle } from '@/_ui/index.ts';
import { showChange } from '../actions/open.ts';
import { remember, usePreferences } from '../preferences.ts';
import { actionsOf } from './row-actions.ts';
import { type Row, rowsOf } from './rows.ts';

interface RowProps {
  projectId: string;
  row: Row;
  elementId: string;
  isSelected: boolean;
  isOpen: boolean;
  showsFolder: boolean;
  onActivate(row: Row): void;
}

const TreeRow = memo(function TreeRow(props: RowProps): ReactNode {
  const { projectId, row, elementId, isSelected, isOpen, showsFolder, onActivate } = props;
  const { file, section, depth, path, name, count } = row;
  // Buttons for every row would be most of the cost of scrolling.
  const [isHovered, setHovered] = useState(false);
  const mark = file && MARKS[section === 'conflicts' ? 'conflict' : (file[section] ?? 'modified')];
  const actions = isHovered || isSelected || depth === 0 ? actionsOf(projectId, row) : [];
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree takes the keys
    <div
      id={elementId}
      role="treeitem"
      tabIndex={-1}
      aria-label={
        mark
          ? `${path}, ${section === 'staged' ? 'staged, ' : ''}${file?.conflict ?? mark.label.toLowerCase()}`
          : `${name}, ${count}`
      }
      aria-level={depth + 1}
      aria-selected={isSelected}
      aria-expanded={file ? undefined : isOpen}
      onClick={() => onActivate(row)}
      onContextMenu={(event) => showMenu(event, actionsOf(projectId, row).toReversed())}
      onPointerMove={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
      style={{ paddingLeft: 4 + Math.max(0, depth - 1) * 12 + (depth > 0 ? 8 : 0) }}
      className={clsx(
        'mx-1 flex h-6 select-none items-center gap-1.5 rounded-md pr-1.5 outline-none inset-ring-accent-text',
        isSelected ? 'bg-selected group-focus-visible/tree:inset-ring' : 'hover:bg-hover',
        depth === 0 && 'font-medium text-muted text-sm',
      )}
    >
      {file ? (
        <FileIcon path={path} isFolder={file.isRepository} />
      ) : (
        <ChevronRight className={clsx('size-3.5 text-faint', isOpen && 'rotate-90')} />
      )}
      <span className={clsx('truncate', mark?.tone === 'deleted' && 'text-muted line-through', !file && 'text-muted')}>
        {name}
      </span>
      {depth === 0 && <Badge data-text={count.toLocaleString('en')} className="before:content-[attr(data-text)]" />}
      <span
        data-text={file?.oldPath ? `from ${file.oldPath}` : file && showsFolder ? parentOf(path) : ''}
        className="min-w-0 flex-1 truncate text-faint text-sm before:content-[attr(data-text)]"
      />
      <span className="flex shrink-0">
        {actions.map(({ label, icon, keys, isInMenuOnly, run }) =>
          isInMenuOnly ? null : (
            <IconButton
              key={label}
              size="xs"
              tabIndex={-1}
              {...{ label, icon, keys }}
              onClick={(event) => {
                event.stopPropagation();
                run();
              }}
            />
          ),
        )}
      </span>
      {mark && <ChangeMark mark={mark} />}
    </div>
  );
});

export function ChangesTree({ projectId, files }: { projectId: string; files: readonly GitFile[] }): ReactNode {
  const isTree = usePreferences((all) => all.isTree);
  const selectedId = usePreferences(({ selections }) => selections[projectId]);
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => rowsOf(files, isTree, collapsed), [files, isTree, collapsed]);
  const found = useMemo(() => rows.findIndex(({ id }) => id === selectedId), [rows, selectedId]);
  const list = useRef<VirtualListHandle>(null);
  const treeId = useId();

  const activate = useCallback(
    ({ id, file, section }: Row): void => {
      remember('selections', projectId, id);
      list.current?.element?.focus();
      if (file) showChange(section, file.path);
      else setCollapsed((all) => new Set(all.has(id) ? [...all].filter((each) => each !== id) : [...all, id]));
    },
    [projectId],
  );
  const select = (index: number): void => {
    const row = rows[index];
    if (!row) return;
    remember('selections', projectId, row.id);
    list.current?.scrollToIndex(index);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rows[found];
    const key = event.key === ' ' ? 'Space' : event.key === 'Backspace' ? 'Delete' : event.key;
    const isOpen = row && !row.file && !collapsed.has(row.id);
    const action = row && actionsOf(projectId, row).find(({ keys }) => keys === key);
    const target = { ArrowDown: found + 1, ArrowUp: Math.max(0, found - 1), Home: 0, End: rows.length - 1 }[key];
    if (target !== undefined) select(target);
    else if (!row) return;
    else if (action) {
      action.run();
      // The row is about to leave its section, and the next one is what gets staged next.
      if (key === 'Space' && row.file) select(rows[found + 1]?.section === row.section ? found + 1 : found - 1);
    } else if (key === 'Enter' || (key === 'ArrowLeft' && isOpen) || (key === 'ArrowRight' && !row.file && !isOpen))
      activate(row);
    else if (key === 'ArrowLeft') select(rows.findLastIndex(({ depth }, at) => at < found && depth < row.depth));
    else return;
    event.preventDefault();
  };

  return (
    <VirtualList
      ref={list}
      role="tree"
      aria-label="Changes"
      aria-activedescendant={found >= 0 ? `${treeId}${found}` : undefined}
      tabIndex={0}
      className={clsx('group/tree', found >= 0 && 'outline-none')}
      items={rows}
      getKey={({ id }) => id}
      onKeyDown={onKeyDown}
    >
      {(row, index) => (
        <TreeRow
          projectId={projectId}
          row={row}
          elementId={`${treeId}${index}`}
          isSelected={index === found}
          isOpen={!collapsed.has(row.id)}
          showsFolder={!isTree}
          onActivate={activate}
        />
      )}
    </VirtualList>
  );
}
