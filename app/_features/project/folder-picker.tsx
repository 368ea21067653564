import { messageOf } from '@protocol/result.ts';
import clsx from 'clsx';
import { ArrowUp, Folder, FolderCode, FolderSearch, History } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { useCollection, useQuery } from '@/_client/index.ts';
import { Dialog, EmptyState, type Icon, IconButton, Input, Kbd, Loading } from '@/_ui/index.ts';

interface FolderPickerProps {
  title: string;
  confirmLabel: string;
  /** Where it starts. */
  folder?: string;
  showsRecent?: boolean;
  /** A failure is shown in the dialog, which then stays open. */
  onPick(path: string): unknown;
  onClose(): void;
}

interface Row {
  path: string;
  label: string;
  icon: Icon;
  isRecent?: boolean;
}

const MAX_RECENT = 4;

/** What is typed, as the folder to list and the start of a name in it. */
function splitPath(typed: string): { folder: string; filter: string } {
  const cut = Math.max(typed.lastIndexOf('/'), typed.lastIndexOf('\\')) + 1;
  return { folder: typed.slice(0, cut) || '~/', filter: typed === '~' ? '' : typed.slice(cut) };
}

/** Chooses a folder of the server, which the browser's own dialog cannot see. */
export default function FolderPicker(props: FolderPickerProps): ReactNode {
  const { title, confirmLabel, folder: start = '~', showsRecent = false, onPick, onClose } = props;
  const listId = useId();
  const field = useRef<HTMLInputElement>(null);
  const initial = start.replace(/\/?$/, '/');
  const [typed, setTyped] = useState(initial);
  const [active, setActive] = useState(-1);
  const [failure, setFailure] = useState<string>();
  const { folder, filter } = splitPath(typed);
  const { data, error, isLoading } = useQuery('project_browse', { path: folder, filter });
  const projects = useCollection('projects') ?? [];
  const recent =
    showsRecent && typed === initial ? projects.toSorted((a, b) => b.openedAt - a.openedAt).slice(0, MAX_RECENT) : [];
  const rows: Row[] = [
    ...recent.map(({ path }) => ({ path, label: path, icon: History, isRecent: true })),
    ...(data?.folders ?? []).map(({ name, isProject }) => ({
      path: `${data?.path.replace(/[\\/]$/, '')}${data?.separator}${name}`,
      label: name,
      icon: isProject ? FolderCode : Folder,
    })),
  ];
  useEffect(() => {
    document.getElementById(`${listId}-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [listId, active]);

  const type = (path: string): void => {
    setTyped(path);
    setActive(-1);
    setFailure(undefined);
    field.current?.focus();
  };
  const pick = async (path: string): Promise<void> => {
    try {
      await onPick(path);
      onClose();
    } catch (reason) {
      setFailure(messageOf(reason));
    }
  };
  const enter = (row: Row): unknown => (row.isRecent ? pick(row.path) : type(`${row.path}${data?.separator}`));
  const goUp = (): void => type(data?.path.replace(/(?<=[\\/])[^\\/]+$/, '') ?? '~/');
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const completion = rows[active] ?? (filter && !isLoading ? rows[0] : undefined);
    if (event.key === 'ArrowUp' && event.altKey) goUp();
    else if (step) setActive(Math.max(-1, Math.min(rows.length - 1, active + step)));
    else if (event.key === 'Tab' && !event.shiftKey && completion) type(`${completion.path}${data?.separator}`);
    else return;
    event.preventDefault();
  };

  return (
    <Dialog
      title={title}
      size="md"
      onClose={onClose}
      onSubmit={() => pick(rows[active]?.path ?? folder + filter)}
      confirmLabel={confirmLabel}
      error={failure}
      aside={
        <span className="flex items-center gap-1.5 text-faint text-sm pointer-coarse:hidden">
          <Kbd keys="Tab" /> enters a folder
        </span>
      }
    >
      <div className="flex flex-col gap-2">
        <Input
          ref={field}
          autoFocus
          role="combobox"
          aria-label="Folder path"
          aria-expanded={rows.length > 0}
          aria-controls={listId}
          aria-activedescendant={active < 0 ? undefined : `${listId}-${active}`}
          isInvalid={failure !== undefined}
          value={typed}
          onChange={(event) => type(event.target.value.replace(/^~\/(?=[/~])/, ''))}
          onKeyDown={onKeyDown}
          trailing={<IconButton size="xs" icon={ArrowUp} label="Parent folder" keys="Alt+ArrowUp" onClick={goUp} />}
        />

        <div
          id={listId}
          role={rows.length > 0 ? 'listbox' : undefined}
          {...(rows.length > 0 && { 'aria-label': 'Folders' })}
          className="h-72 overflow-y-auto rounded-md border p-1"
        >
          {rows.map((row, index) => (
            <button
              key={row.label}
              id={`${listId}-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onClick={() => enter(row)}
              className={clsx(
                'flex h-7 w-full items-center gap-2 rounded-md px-2',
                index === active ? 'bg-selected' : 'hover:bg-hover',
              )}
            >
              <row.icon className={row.icon === FolderCode ? 'text-accent-text' : 'text-faint'} />
              <span className="flex-1 truncate text-left">{row.label}</span>
              {row.isRecent && <span className="text-faint text-sm">Recent</span>}
            </button>
          ))}
          {rows.length === 0 &&
            (isLoading ? (
              <Loading />
            ) : (
              <EmptyState
                icon={FolderSearch}
                title={error ?? (filter ? 'No folder matches' : 'No folders inside this one')}
              />
            ))}
        </div>
        {data?.truncated && <p className="text-faint text-sm">There are more. Type a name to narrow the list.</p>}
      </div>
    </Dialog>
  );
}
