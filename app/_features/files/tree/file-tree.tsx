import { isUnder } from '@protocol/files/paths.ts';
import { marksByPath } from '@protocol/git/git.ts';
import clsx from 'clsx';
import { FilePlus, FolderOpen, FolderX } from 'lucide-react';
import { type MouseEvent, type ReactNode, useEffect, useId, useMemo, useRef } from 'react';
import { useStore } from 'zustand';
import { useCollection, useItem } from '@/_client/index.ts';
import { fetchAhead, filePathOf, openFile } from '@/_features/editor/index.tsx';
import { runCommand, useActivePane, type ViewProps } from '@/_shell/index.ts';
import {
  Banner,
  Button,
  EmptyState,
  ErrorState,
  isMac,
  Loading,
  VirtualList,
  type VirtualListHandle,
} from '@/_ui/index.ts';
import { dragHandlers, pathAt } from './drag.ts';
import { handleKey } from './keys.ts';
import { act } from './lazy-actions.ts';
import { TreeModel } from './model.ts';
import { NameField } from './name-field.tsx';
import { entriesOf, keyOf, pathsBetween, type Row, rowsOf } from './rows.ts';
import { Indent, OpenFolder, TreeRow } from './tree-row.tsx';

export function FileTree({ projectId, focusRequest }: ViewProps): ReactNode {
  const model = TreeModel.of(projectId);
  const { folders, expanded, naming, selected, cursor, clipboard, dropFolder } = useStore(model.store);
  const rows = useMemo(() => rowsOf({ folders, expanded, naming }), [folders, expanded, naming]);
  const entries = useMemo(() => entriesOf(rows), [rows]);
  const openIgnored = useMemo(
    () => entries.filter(({ ignored, path }) => ignored && expanded.has(path)),
    [entries, expanded],
  );
  const changes = useCollection('gitFiles', projectId);
  const marks = useMemo(() => marksByPath(changes ?? []), [changes]);
  const watch = useItem('watchStates', projectId);
  const activePane = useActivePane();
  const activePath = activePane && filePathOf(activePane);
  const list = useRef<VirtualListHandle>(null);
  const cursorId = useId();
  const focus = (): void => list.current?.element?.focus();

  useEffect(() => model.follow(), [model]);
  useEffect(() => {
    // A jump into a dependency would otherwise unfold thousands of rows.
    if (activePath && !activePath.includes('node_modules/') && model.state.cursor !== activePath)
      model.reveal(activePath);
  }, [model, activePath]);

  const root = folders.get('');
  const isLoaded = root !== undefined;
  useEffect(() => {
    if (focusRequest > 0 && isLoaded && !model.state.naming) list.current?.element?.focus();
  }, [focusRequest, isLoaded, model]);

  // The row may come only once its folder has loaded. Scrolling to it happens once, and not on each later change.
  const wanted = naming ?? cursor;
  const scrolledTo = useRef<unknown>(undefined);
  useEffect(() => {
    if (scrolledTo.current === wanted) return;
    const index = rows.findIndex((row) => (row.type === 'naming' ? row.naming : keyOf(row)) === wanted);
    if (index < 0) return;
    scrolledTo.current = wanted;
    list.current?.scrollToIndex(index);
  }, [rows, wanted]);

  if (watch?.status === 'missing') {
    return (
      <EmptyState icon={FolderX} tone="warning" title="The folder is gone" description={watch.message}>
        <Button onClick={() => runCommand('project.open')}>Open folder…</Button>
      </EmptyState>
    );
  }
  if (!root) return <Loading />;
  if (root.problem && root.entries.length === 0) {
    return <ErrorState title="The files cannot be listed" message={root.problem} onRetry={() => model.reload()} />;
  }

  const click = (event: MouseEvent): void => {
    if (event.target instanceof HTMLInputElement) return;
    const entry = model.entryAt(pathAt(event));
    if (!entry) model.select([]);
    else if (event.shiftKey) {
      model.set({ cursor: entry.path, selected: pathsBetween(entries, model.state.anchor, entry.path) });
    } else if (isMac ? event.metaKey : event.ctrlKey) {
      const others = [...selected].filter((path) => path !== entry.path);
      model.select(selected.has(entry.path) ? others : [...others, entry.path]);
    } else {
      // A row that was clicked is in view, and scrolling to it would cost a layout.
      scrolledTo.current = entry.path;
      model.select([entry.path]);
      if (entry.kind === 'folder') model.toggle(entry.path);
      else if (event.altKey) void openFile(entry.path, { placement: 'beside' });
      else void openFile(entry.path, { isPreview: event.detail < 2, focus: event.detail >= 2 });
    }
  };
  const press = (event: MouseEvent): void => {
    const entry = model.entryAt(pathAt(event));
    const isPlain = event.button === 0 && !event.shiftKey && !event.ctrlKey && !event.metaKey;
    if (isPlain && entry?.kind === 'file') void fetchAhead(entry.path);
  };
  const showMenu = (event: MouseEvent<HTMLElement>): void => {
    if (event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    const row = event.button === 2 || event.target !== event.currentTarget ? null : document.getElementById(cursorId);
    const path = pathAt(row ? { target: row } : event);
    if (path === undefined || !selected.has(path)) model.select(path === undefined ? [] : [path]);
    const { clientX, clientY } = event;
    void act('open the menu', (actions) => actions.showTreeMenu(row ?? { clientX, clientY }, model, path));
  };
  const draw = (row: Row): ReactNode => {
    if (row.type === 'naming') return <NameField model={model} naming={row.naming} depth={row.depth} onLeave={focus} />;
    if (row.type === 'note') {
      return (
        // biome-ignore lint/a11y/useFocusableInteractive: there is nothing to do with it
        <div
          role="treeitem"
          aria-disabled
          aria-level={row.depth + 1}
          data-tip={row.text}
          className="flex h-6 items-center gap-6 px-2 text-faint text-sm"
        >
          <Indent depth={row.depth} />
          <span className="truncate">{row.text}</span>
        </div>
      );
    }
    const { path, kind } = row.entry;
    return (
      <TreeRow
        {...row}
        id={path === cursor ? cursorId : undefined}
        isOpen={kind === 'folder' && expanded.has(path)}
        isSelected={selected.has(path)}
        isCut={clipboard?.isCut === true && clipboard.paths.has(path)}
        isDropTarget={Boolean(dropFolder) && isUnder(path, dropFolder ?? '')}
        mark={marks.get(path)}
      />
    );
  };

  return (
    <div
      className={clsx('flex h-full min-h-0 flex-1 flex-col', dropFolder === '' && 'bg-selected')}
      {...dragHandlers(model)}
    >
      {watch?.status === 'limited' && <Banner tone="warning">{watch.message}</Banner>}
      {openIgnored.map(({ path }) => (
        <OpenFolder key={path} projectId={projectId} path={path} />
      ))}
      <VirtualList
        ref={list}
        role="tree"
        aria-label="Files"
        aria-multiselectable
        aria-activedescendant={model.entryAt(cursor) && !naming ? cursorId : undefined}
        tabIndex={0}
        items={rows}
        getKey={keyOf}
        className={clsx('group/tree outline-none', rows.length === 0 ? 'max-h-0' : 'pb-6')}
        onPointerDown={press}
        onClick={click}
        onContextMenu={showMenu}
        onKeyDown={(event) => event.target === event.currentTarget && handleKey(event, model, entries)}
        onFocus={({ target, currentTarget }) => {
          const isByKeyboard = target === currentTarget && target.matches(':focus-visible');
          if (isByKeyboard && cursor === undefined) model.set({ cursor: entries[0]?.path });
        }}
      >
        {draw}
      </VirtualList>
      {rows.length === 0 && (
        <EmptyState icon={FolderOpen} title="This folder is empty" description="Create a file, or drop some here.">
          <Button icon={FilePlus} onClick={() => runCommand('files.newFile')}>
            New file
          </Button>
        </EmptyState>
      )}
    </div>
  );
}
