import clsx from 'clsx';
import { ScrollText } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { call, useQuery } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import {
  Badge,
  EmptyState,
  ErrorState,
  formatRelativeTime,
  Loading,
  SearchInput,
  Select,
  Toolbar,
  tryTo,
  VirtualList,
  type VirtualListHandle,
} from '@/_ui/index.ts';
import { useRepository } from '../state.ts';
import { type Commit, CommitDetails } from './commit-details.tsx';

const PAGE = 100;

interface Query {
  projectId: string;
  ref: string | undefined;
  path: string | undefined;
  search: string | undefined;
}

/** Asks for the next page once it comes into view. */
function More({ load }: { load(): unknown }): ReactNode {
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each page, which has its own key
  useEffect(() => void load(), []);
  return <Loading />;
}

function CommitRow({
  commit,
  isSelected,
  onSelect,
}: {
  commit: Commit;
  isSelected: boolean;
  onSelect(): void;
}): ReactNode {
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
    <div
      id={`commit-${commit.commit}`}
      role="option"
      tabIndex={-1}
      aria-selected={isSelected}
      onClick={onSelect}
      className={clsx(
        'mx-1 flex h-full select-none flex-col justify-center rounded-md px-2 outline-none inset-ring-accent-text',
        isSelected ? 'bg-selected group-focus-visible/log:inset-ring' : 'hover:bg-hover',
      )}
    >
      <span className="truncate">{commit.subject}</span>
      <span className="flex h-4.5 items-center gap-1.5 overflow-hidden whitespace-nowrap text-faint text-sm">
        {commit.author}, {formatRelativeTime(commit.authoredAt)}
        {commit.refs.map((ref) => (
          <Badge key={ref} tone={ref.startsWith('tag: ') ? 'warning' : 'accent'}>
            {ref.replace('tag: ', '')}
          </Badge>
        ))}
      </span>
    </div>
  );
}

function Log({ query, toolbar }: { query: Query; toolbar: ReactNode }): ReactNode {
  const first = useQuery('git_log', { ...query, limit: PAGE });
  const [later, setLater] = useState<{ after: unknown; commits: Commit[]; hasMore: boolean }>();
  const [selectedId, setSelectedId] = useState<string>();
  const list = useRef<VirtualListHandle>(null);
  const more = later?.after === first.data ? later : undefined;
  const commits = [...(first.data?.commits ?? []), ...(more?.commits ?? [])];
  const index = Math.max(
    0,
    commits.findIndex(({ commit }) => commit === selectedId),
  );
  const selected = commits[index];

  const loadMore = async (): Promise<void> => {
    const page = await tryTo('read more commits', call('git_log', { ...query, skip: commits.length, limit: PAGE }));
    setLater({
      after: first.data,
      commits: [...(more?.commits ?? []), ...(page?.commits ?? [])],
      hasMore: page?.hasMore ?? false,
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const target = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: commits.length - 1 }[event.key];
    if (target === undefined || !commits[target]) return;
    event.preventDefault();
    setSelectedId(commits[target].commit);
    list.current?.scrollToIndex(target);
  };

  return (
    <div className="flex size-full">
      <div className="flex w-72 max-w-2/5 shrink-0 flex-col border-r">
        {toolbar}
        <VirtualList
          ref={list}
          role="listbox"
          aria-label="Commits"
          aria-activedescendant={selected && `commit-${selected.commit}`}
          tabIndex={0}
          data-autofocus
          className={clsx('group/log py-1', selected && 'outline-none')}
          rowHeight={44}
          items={(more ?? first.data)?.hasMore ? [...commits, undefined] : commits}
          getKey={(commit, at) => commit?.commit ?? at}
          onKeyDown={onKeyDown}
        >
          {(commit) =>
            commit ? (
              <CommitRow
                commit={commit}
                isSelected={commit === selected}
                onSelect={() => {
                  setSelectedId(commit.commit);
                  list.current?.element?.focus();
                }}
              />
            ) : (
              <More load={loadMore} />
            )
          }
        </VirtualList>
      </div>
      {first.error ? (
        <ErrorState title="Could not read the history" message={first.error} onRetry={first.reload} />
      ) : selected ? (
        <CommitDetails key={selected.commit} projectId={query.projectId} commit={selected} initialPath={query.path} />
      ) : first.data ? (
        <EmptyState icon={ScrollText} title={query.search ? 'No commit matches' : 'No commits yet'} />
      ) : (
        <Loading />
      )}
    </div>
  );
}

export default function LogPane({ pane, projectId: owner }: PaneProps): ReactNode {
  const projectId = owner ?? '';
  const head = useRepository(projectId)?.commit ?? undefined;
  const branches = useQuery('git_branch_list', { projectId }).data?.branches ?? [];
  const [search, setSearch] = useState('');
  const [branch, setBranch] = useState('');
  const options = [{ value: '', label: 'HEAD' }, ...branches.map(({ name }) => ({ value: name, label: name }))];
  const toolbar = (
    <Toolbar>
      <SearchInput
        label="Search messages"
        placeholder="Search"
        className="flex-1"
        value={search}
        onChange={setSearch}
      />
      <Select aria-label="Branch" className="w-24" value={branch} options={options} onChange={setBranch} />
    </Toolbar>
  );
  return (
    <Log
      toolbar={toolbar}
      query={{
        projectId,
        ref: branch || head,
        path: pane.key === '.' ? undefined : pane.key,
        search: search || undefined,
      }}
    />
  );
}
