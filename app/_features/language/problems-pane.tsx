import { type Problem, SEVERITIES } from '@protocol/files/language.ts';
import { baseName, parentOf } from '@protocol/files/paths.ts';
import type { ToolProgress } from '@protocol/result.ts';
import { CircleCheck, CircleX, Info, ListChecks, SearchX, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { openFile } from '@/_features/editor/index.tsx';
import type { PaneProps } from '@/_shell/index.ts';
import {
  Badge,
  Banner,
  Button,
  CopyButton,
  EmptyState,
  FileIcon,
  formatCount,
  ListRow,
  Loading,
  Progress,
  SearchInput,
  Toolbar,
  tryTo,
  VirtualList,
} from '@/_ui/index.ts';
import { countsOf } from './status.tsx';

type Row = { key: string; path: string; count: number } | { key: string; problem: Problem };

const ICONS = {
  error: <CircleX aria-label="Error" className="size-3.5 text-danger" />,
  warning: <TriangleAlert aria-label="Warning" className="size-3.5 text-warning" />,
  info: <Info aria-label="Note" className="size-3.5 text-accent-text" />,
  hint: null,
};

function ProblemRow({ problem }: { problem: Problem }): ReactNode {
  const { path, line, column, severity, message, source, code } = problem;
  return (
    <ListRow
      depth={1}
      data-tip={message}
      icon={ICONS[severity]}
      detail={[source, code].filter(Boolean).join(' ')}
      trailing={`${line}:${column}`}
      actions={<CopyButton label="Copy the problem" text={`${path}:${line}:${column} ${message}`} />}
      onClick={() => openFile(path, { line, column, isPreview: true })}
    >
      {message}
    </ListRow>
  );
}

export default function ProblemsPane({ projectId, reveal }: PaneProps): ReactNode {
  const files = useCollection('problems', projectId ?? '');
  const [filter, setFilter] = useState('');
  const [progress, setProgress] = useState<ToolProgress>();
  const [outcome, setOutcome] = useState<{ checkedFiles: number; reason?: string | undefined }>();
  const running = useRef<AbortController>(undefined);

  const rows = useMemo(() => {
    const words = filter.toLowerCase();
    const rank = ({ severity }: Problem): number => SEVERITIES.indexOf(severity);
    return (files ?? [])
      .toSorted((a, b) => a.path.localeCompare(b.path))
      .flatMap(({ path, problems }): Row[] => {
        const shown = problems
          .filter(
            ({ severity, message, code }) =>
              severity !== 'hint' && `${path} ${message} ${code}`.toLowerCase().includes(words),
          )
          .sort((a, b) => rank(a) - rank(b));
        if (shown.length === 0) return [];
        return [
          { key: path, path, count: shown.length },
          ...shown.map((problem, index) => ({ key: `/${index}/${path}`, problem })),
        ];
      });
  }, [files, filter]);

  const checkProject = async (): Promise<void> => {
    if (!projectId || running.current) return;
    running.current = new AbortController();
    setProgress({});
    const options = { signal: running.current.signal, onProgress: setProgress };
    setOutcome(
      await tryTo(
        'check the project',
        call('workspace_diagnostics', { projectId, waitSeconds: 600, limit: 100_000 }, options),
      ),
    );
    running.current = undefined;
    setProgress(undefined);
  };
  const onRequest = useEffectEvent(checkProject);
  useEffect(() => {
    if (reveal?.check) void onRequest();
  }, [reveal]);
  useEffect(() => () => running.current?.abort(), []);

  let body: ReactNode = (
    <VirtualList role="group" aria-label="Problems" className="py-1" items={rows} getKey={({ key }) => key}>
      {(row) =>
        'problem' in row ? (
          <ProblemRow problem={row.problem} />
        ) : (
          <ListRow
            icon={<FileIcon path={row.path} />}
            detail={parentOf(row.path)}
            trailing={<Badge>{row.count}</Badge>}
            onClick={() => openFile(row.path, { isPreview: true })}
          >
            {baseName(row.path)}
          </ListRow>
        )
      }
    </VirtualList>
  );
  if (!files) body = <Loading />;
  else if (rows.length === 0 && progress) body = <Loading label="Checking the project…" />;
  else if (rows.length === 0 && filter) body = <EmptyState icon={SearchX} title="No problem matches the filter" />;
  else if (rows.length === 0) {
    const scope = outcome
      ? `The last check covered ${formatCount(outcome.checkedFiles, 'file')}.`
      : 'Open files are checked as you type. Check the project for the rest.';
    body = <EmptyState icon={CircleCheck} title="No problems found" description={scope} />;
  }

  return (
    <div className="flex size-full flex-col">
      <Toolbar>
        <SearchInput data-autofocus label="Filter problems" className="mr-1 w-64" value={filter} onChange={setFilter} />
        <span role="status" className="min-w-0 flex-1 truncate text-muted text-sm tabular-nums">
          {progress?.total
            ? `Checked ${progress.done} of ${formatCount(progress.total, 'file')}`
            : countsOf(files).summary}
        </span>
        <Button
          size="sm"
          variant="ghost"
          icon={progress ? undefined : ListChecks}
          onClick={() => (progress ? running.current?.abort() : checkProject())}
        >
          {progress ? 'Stop' : 'Check project'}
        </Button>
      </Toolbar>
      {progress && (
        <Progress
          label="Checking the project"
          value={progress.total ? (progress.done ?? 0) / progress.total : undefined}
        />
      )}
      {outcome?.reason && !progress && (
        <Banner tone="warning" onDismiss={() => setOutcome(undefined)}>
          Not everything was checked. {outcome.reason}
        </Banner>
      )}
      {body}
    </div>
  );
}
