import type { ToolOutput } from '@api';
import { baseName } from '@protocol/files/paths.ts';
import { History, RotateCcw, Sparkles, Undo2, User } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useChannel, useQuery } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import {
  Button,
  EmptyState,
  ErrorState,
  formatCount,
  formatDateTime,
  formatRelativeTime,
  ListRow,
  Loading,
  Toolbar,
  ToolbarTitle,
  toast,
  tryTo,
} from '@/_ui/index.ts';
import DiffEditor from '../monaco/diff-editor.tsx';

type Entry = ToolOutput<'history_list'>['entries'][number];

const LISTED = 500;
const isAgents = ({ callerKind }: Entry): boolean => callerKind === 'agent' || callerKind === 'mcp';
const authorOf = (entry: Entry): string => (entry.callerKind === 'ui' ? 'You' : entry.callerName);

async function change(what: string, work: Promise<ToolOutput<'history_undo'>>, done: string): Promise<void> {
  const written = await tryTo(what, work);
  if (written)
    toast(done, {
      tone: 'success',
      description: written.files.length > 1 ? formatCount(written.files.length, 'file') : written.files[0]?.path,
    });
}

function Details({ entry }: { entry: Entry }): ReactNode {
  const { entryId, groupId, path } = entry;
  const { data, error, reload } = useQuery('history_read', { entryId });
  const to = entry.change === 'deleted' ? 'before' : 'after';
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <Toolbar>
        <ToolbarTitle detail={formatDateTime(entry.at)}>
          {authorOf(entry)} {entry.change} <span className="text-fg">{path}</span>
        </ToolbarTitle>
        <Button
          size="sm"
          variant="ghost"
          icon={Undo2}
          onClick={() => change('undo the change', call('history_undo', { groupId }), 'Change undone')}
        >
          Undo this change
        </Button>
        <Button
          size="sm"
          variant="ghost"
          icon={RotateCcw}
          onClick={() => change('restore the file', call('history_restore', { entryId, to }), 'Version restored')}
        >
          Restore this version
        </Button>
      </Toolbar>
      {error ? (
        <ErrorState title="Could not read this version" message={error} onRetry={reload} />
      ) : data ? (
        <DiffEditor original={data.before ?? ''} modified={data.after ?? ''} path={path} />
      ) : (
        <Loading />
      )}
    </div>
  );
}

export default function HistoryPane({ pane, projectId }: PaneProps): ReactNode {
  const path = pane.key === '.' ? '' : pane.key;
  const { data, error, reload } = useQuery('history_list', { projectId: projectId ?? '', path, limit: LISTED });
  const [chosenId, setChosenId] = useState<number>();
  useChannel(
    'historyChanges',
    projectId ?? '',
    (update) => (update.type === 'reset' || !path || update.events.includes(path)) && reload(),
  );
  if (error) return <ErrorState title="Could not read the history" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  const chosen = data.entries.find(({ entryId }) => entryId === chosenId) ?? data.entries[0];
  if (!chosen)
    return (
      <EmptyState
        icon={History}
        title="No history yet"
        description="Each save, and each edit by an agent, is listed here with its diff."
      />
    );
  return (
    <div className="flex size-full">
      <nav
        aria-label="Versions"
        data-rows
        className="flex w-64 max-w-2/5 shrink-0 flex-col overflow-auto border-r py-1"
      >
        {data.entries.map((entry) => (
          <ListRow
            key={entry.entryId}
            icon={
              isAgents(entry) ? (
                <Sparkles className="size-3.5 text-accent-text" />
              ) : (
                <User className="size-3.5 text-faint" />
              )
            }
            detail={path ? authorOf(entry) : entry.label}
            trailing={formatRelativeTime(entry.at)}
            isSelected={entry === chosen}
            onClick={() => setChosenId(entry.entryId)}
          >
            {path ? entry.label : baseName(entry.path)}
          </ListRow>
        ))}
      </nav>
      <Details key={`${chosen.entryId}`} entry={chosen} />
    </div>
  );
}
