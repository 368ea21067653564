import clsx from 'clsx';
import fuzzysort from 'fuzzysort';
import { Search } from 'lucide-react';
import { Fragment, type KeyboardEvent, type ReactNode, useDeferredValue, useEffect, useId, useState } from 'react';
import { Spinner } from '../../content/indicators.tsx';
import type { PickItem } from '../questions.ts';
import { Modal } from './modal.tsx';

const MAX_ROWS = 200;
/** As many as fit in the box. They are drawn in the key's own frame, and the rest after it. */
const ROWS_IN_VIEW = 13;

/** The items that match, best first; all of them for an empty query. */
export function filterItems<Item extends { label: string; detail?: string | undefined }>(
  items: readonly Item[],
  query: string,
): Item[] {
  if (!query.trim()) return [...items];
  return fuzzysort
    .go(query, items, { keys: ['label', 'detail'], threshold: 0.25, limit: MAX_ROWS })
    .map(({ obj }) => obj);
}

function Highlighted({ text, query }: { text: string; query: string }): ReactNode {
  const marked = fuzzysort.single(query, text)?.highlight((match, position) => (
    <mark key={position} className="bg-transparent font-semibold text-accent-text">
      {match}
    </mark>
  ));
  return marked ?? text;
}

export interface PickerProps<Value> {
  label: string;
  placeholder: string;
  query: string;
  /** The part of the query to mark in labels. */
  highlight?: string;
  onQuery(query: string): void;
  items: PickItem<Value>[];
  /** While true, `items` may answer an earlier query, so Enter waits for the new ones. */
  isLoading: boolean;
  emptyText: string;
  onPick(value: Value): void;
  onClose(): void;
  footer?: ReactNode;
}

/** A field over a list: the palette, and every quick pick. */
export function Picker<Value>(props: PickerProps<Value>): ReactNode {
  const { label, placeholder, query, highlight = query, isLoading, onPick } = props;
  const items = props.items.slice(0, MAX_ROWS);
  const listId = useId();
  const [moved, setMoved] = useState({ query, to: 0 });
  const [isEntered, setEntered] = useState(false);
  const selected = Math.min(moved.query === query ? moved.to : 0, items.length - 1);
  const isSettled = useDeferredValue(query) === query;
  const drawn = isSettled ? items : items.slice(0, ROWS_IN_VIEW);
  const select = (to: number): void => setMoved({ query, to });

  useEffect(() => {
    if (!isEntered || (isLoading && selected <= 0)) return;
    setEntered(false);
    const item = items[selected];
    if (item) onPick(item.value);
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    const to = {
      ArrowDown: (selected + 1) % items.length,
      ArrowUp: (selected + items.length - 1) % items.length,
      PageDown: Math.min(items.length - 1, selected + 10),
      PageUp: Math.max(0, selected - 10),
    }[event.key];
    if (event.key === 'Enter') setEntered(true);
    else if (to === undefined) return;
    else if (items.length > 0) select(to);
    document.getElementById(`${listId}-${to}`)?.scrollIntoView({ block: 'nearest' });
    event.preventDefault();
  };

  return (
    <Modal label={label} onClose={props.onClose} className="top-[10vh] max-h-[min(460px,80vh)] w-150">
      <div className="flex h-11 shrink-0 items-center gap-2.5 border-b px-3.5 text-faint">
        <Search />
        <input
          role="combobox"
          aria-label={label}
          aria-expanded={items.length > 0}
          aria-controls={listId}
          aria-activedescendant={selected >= 0 ? `${listId}-${selected}` : undefined}
          // biome-ignore lint/a11y/noAutofocus: the dialog would otherwise select the prefix, and typing would erase it
          autoFocus
          autoCapitalize="off"
          autoComplete="off"
          spellCheck={false}
          placeholder={placeholder}
          value={query}
          onChange={(event) => props.onQuery(event.target.value)}
          onKeyDown={onKeyDown}
          className="h-full min-w-0 flex-1 text-[14px] text-fg outline-none"
        />
        {isLoading && (
          <span className="animate-appear-late">
            <Spinner />
          </span>
        )}
      </div>
      <div
        key={query}
        id={listId}
        role="listbox"
        aria-label="Results"
        className="scroll-py-8 overflow-y-auto p-1.5 empty:hidden"
      >
        {drawn.map(({ value, label: text, detail, icon, hint, group }, position) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row is its position, and holds no state
          <Fragment key={position}>
            {group && group !== items[position - 1]?.group && (
              <div aria-hidden className="px-2 pt-2 pb-1 font-medium text-faint text-xs first:pt-1">
                {group}
              </div>
            )}
            {/* biome-ignore lint/a11y/useKeyWithClickEvents: the field takes the keys */}
            <div
              id={`${listId}-${position}`}
              role="option"
              tabIndex={-1}
              aria-selected={position === selected}
              onPointerMove={(event) => (event.movementX || event.movementY) && select(position)}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => onPick(value)}
              className={clsx(
                'flex h-8 select-none items-center gap-2.5 rounded-md px-2 pointer-coarse:h-10',
                position === selected && 'bg-selected',
              )}
            >
              {icon && <span className="grid size-4 shrink-0 place-items-center text-muted">{icon}</span>}
              <span className="truncate">
                <Highlighted text={text} query={highlight} />
              </span>
              <span className="min-w-0 flex-1 truncate text-faint text-sm">{detail}</span>
              {hint && <span className="flex shrink-0 text-faint text-sm">{hint}</span>}
            </div>
          </Fragment>
        ))}
      </div>
      {items.length === 0 && (
        <p role="status" className="px-4 py-6 text-center text-muted">
          {isLoading ? 'Searching…' : props.emptyText}
        </p>
      )}
      {props.footer}
    </Modal>
  );
}
