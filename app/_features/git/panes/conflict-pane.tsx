import { type Conflict, linesOf, type Resolution, splitConflicts } from '@protocol/git/conflicts.ts';
import { NOTHING, OURS, WORKING_TREE } from '@protocol/git/git.ts';
import clsx from 'clsx';
import { Check, FileText, GitMerge } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { useLiveQuery } from '@/_features/checkpoint/index.ts';
import { openFile } from '@/_features/editor/index.tsx';
import type { PaneProps } from '@/_shell/index.ts';
import {
  Badge,
  Button,
  EmptyState,
  ErrorState,
  FileIcon,
  formatCount,
  IconButton,
  Loading,
  Toolbar,
  ToolbarTitle,
  tryTo,
} from '@/_ui/index.ts';
import { showChange } from '../actions/open.ts';

const CONTEXT_LINES = 3;
const CODE = 'wrap-anywhere whitespace-pre-wrap px-3 font-mono text-sm leading-5';

type Take = (take: Resolution | 'file', line?: number) => unknown;

function Version({
  title,
  label,
  text,
  className,
  children,
}: {
  title: string;
  label: string;
  text: string;
  className: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className={clsx('min-w-0 flex-1 basis-64 bg-current/8 pb-1.5', className)}>
      <div className="flex h-9 items-center gap-2 pr-2 pl-3 text-sm">
        <span className="font-medium">{title}</span>
        <span className="min-w-0 flex-1 truncate text-muted">{label}</span>
        {children}
      </div>
      {text === '' ? (
        <p className="px-3 text-muted text-sm italic">No lines</p>
      ) : (
        <pre className={clsx(CODE, 'text-fg')}>{text}</pre>
      )}
    </div>
  );
}

function ConflictCard({
  path,
  conflict,
  above,
  below,
  take,
}: {
  path: string;
  conflict: Conflict;
  above: string;
  below: string;
  take: Take;
}): ReactNode {
  const { line, ours, theirs, base, ourLabel, theirLabel } = conflict;
  const context = (lines: string[]): ReactNode =>
    lines.length > 0 && <pre className={clsx(CODE, 'py-1.5 text-faint')}>{lines.join('')}</pre>;
  return (
    <section aria-label={`Conflict at line ${line}`} className="shrink-0 overflow-hidden rounded-lg border">
      <Toolbar className="bg-panel">
        <ToolbarTitle>Line {line}</ToolbarTitle>
        <Button size="sm" variant="ghost" onClick={() => take('both', line)}>
          Keep both
        </Button>
        <Button size="sm" variant="ghost" onClick={() => openFile(path, { line })}>
          Edit
        </Button>
      </Toolbar>
      {context(linesOf(above).slice(-CONTEXT_LINES))}
      <div className="flex flex-wrap">
        <Version title="Ours" label={ourLabel} text={ours} className="text-success">
          <Button size="sm" onClick={() => take('ours', line)}>
            Keep ours
          </Button>
        </Version>
        <Version title="Theirs" label={theirLabel} text={theirs} className="text-accent-text">
          <Button size="sm" onClick={() => take('theirs', line)}>
            Keep theirs
          </Button>
        </Version>
      </div>
      {base !== undefined && (
        <Version title="Before either change" label="" text={base} className="text-muted">
          {null}
        </Version>
      )}
      {context(linesOf(below).slice(0, CONTEXT_LINES))}
    </section>
  );
}

interface ConflictProps {
  projectId: string;
  path: string;
  kind: string;
  isVisible: boolean;
}

/** A file with no markers: edited by hand, deleted on one side, or one that git does not merge and leaves as ours. */
function WholeFile({
  projectId,
  path,
  kind,
  isVisible,
  text,
  take,
}: ConflictProps & { text: string | undefined; take: Take }): ReactNode {
  const { data, error } = useLiveQuery(
    'git_read_sides',
    { projectId, path, from: NOTHING, to: OURS },
    { projectId, isVisible },
  );
  if (!data && !error) return <Loading />;
  const isEdited = text !== undefined && text !== data?.after.text;
  const deleter = /^deleted by (us|them)/.exec(kind)?.[1];
  const unedited = text === undefined ? `This file was ${kind}` : 'This file holds only our version';
  return (
    <EmptyState
      icon={GitMerge}
      tone="warning"
      title={isEdited ? 'No conflict markers are left' : unedited}
      description={path}
    >
      {isEdited ? (
        <Button variant="primary" onClick={() => take('file')}>
          Mark as resolved
        </Button>
      ) : (
        <>
          <Button onClick={() => take('ours')}>{deleter === 'us' ? 'Delete it' : 'Keep ours'}</Button>
          <Button onClick={() => take('theirs')}>{deleter === 'them' ? 'Delete it' : 'Keep theirs'}</Button>
        </>
      )}
    </EmptyState>
  );
}

function Conflicts({ projectId, path, kind, isVisible }: ConflictProps): ReactNode {
  const { data, error, reload } = useLiveQuery(
    'git_read_sides',
    { projectId, path, from: NOTHING, to: WORKING_TREE },
    { projectId, isVisible },
  );
  if (error) return <ErrorState title="Could not read the file" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  const take: Take = (choice, line) =>
    tryTo('resolve the conflict', call('git_resolve', { projectId, path, take: choice, line, version: data.version }));
  const parts = splitConflicts(data.after.text);
  const count = (parts.length - 1) / 2;
  if (count === 0) {
    const text = data.after.kind === 'text' && kind.startsWith('both') ? data.after.text : undefined;
    return <WholeFile {...{ projectId, path, kind, isVisible, text, take }} />;
  }
  return (
    <div className="flex size-full flex-col">
      <Toolbar>
        <ToolbarTitle
          icon={<FileIcon path={path} />}
          detail={<Badge tone="warning">{formatCount(count, 'conflict')}</Badge>}
        >
          {path}
        </ToolbarTitle>
        <Button size="sm" variant="ghost" onClick={() => take('ours')}>
          All ours
        </Button>
        <Button size="sm" variant="ghost" onClick={() => take('theirs')}>
          All theirs
        </Button>
        <IconButton icon={FileText} label="Open file" onClick={() => openFile(path)} />
      </Toolbar>
      <div className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-3">
        {parts.map(
          (part, at) =>
            typeof part !== 'string' && (
              <ConflictCard
                key={part.line}
                path={path}
                conflict={part}
                above={String(parts[at - 1])}
                below={String(parts[at + 1])}
                take={take}
              />
            ),
        )}
      </div>
    </div>
  );
}

export default function ConflictPane({ pane: { key: path }, projectId, isVisible }: PaneProps): ReactNode {
  const open = useCollection('gitFiles', projectId ?? '')?.filter(({ conflict }) => conflict);
  if (!open || !projectId) return <Loading />;
  const kind = open.find((file) => file.path === path)?.conflict;
  if (kind) return <Conflicts {...{ projectId, path, kind, isVisible }} />;
  const [next] = open;
  return (
    <EmptyState
      icon={Check}
      tone="success"
      title="Resolved"
      description={
        next ? `${formatCount(open.length, 'file')} to go.` : 'No conflicts are left. Finish in the Git view.'
      }
    >
      {next && (
        <Button variant="primary" onClick={() => showChange('conflicts', next.path)}>
          Next file
        </Button>
      )}
    </EmptyState>
  );
}
