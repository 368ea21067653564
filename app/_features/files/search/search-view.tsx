import { Search, SearchX, Square } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { call } from '@/_client/index.ts';
import type { ViewProps } from '@/_shell/index.ts';
import {
  confirm,
  EmptyState,
  ErrorState,
  formatCount,
  IconButton,
  Spinner,
  toast,
  tryTo,
  type VirtualListHandle,
} from '@/_ui/index.ts';
import { argumentsOf, loadForm, type SearchForm, saveForm } from './form.ts';
import { type LeftOut, marked, type Occurrence, occurrencesOf, stillIn } from './left-out.ts';
import { ResultList } from './result-list.tsx';
import { SearchFields } from './search-fields.tsx';
import { MAX_RESULTS, useSearch } from './use-search.ts';

function describe(occurrences: readonly Occurrence[], noun: string): string {
  const files = new Set(occurrences.map(({ match }) => match.path)).size;
  return `${formatCount(occurrences.length, noun)} in ${formatCount(files, 'file')}`;
}

export default function SearchView({ projectId, isVisible, reveal, focusRequest }: ViewProps): ReactNode {
  const [form, setForm] = useState(() => loadForm(projectId));
  const args = argumentsOf(projectId, form);
  const [leftOut, setLeftOut] = useState<LeftOut>(new Map());
  const { results, isSearching, searchAgain, stop } = useSearch(args, isVisible);
  const matches = results?.matches;
  const found = useMemo(() => occurrencesOf(matches ?? []), [matches]);
  const occurrences = useMemo(() => stillIn(found, leftOut), [found, leftOut]);
  const summary = useMemo(() => describe(occurrences, 'result'), [occurrences]);
  const query = useRef<HTMLInputElement>(null);
  const list = useRef<VirtualListHandle>(null);

  useEffect(() => saveForm(projectId, form), [projectId, form]);
  useEffect(() => setForm((before) => ({ ...before, ...reveal })), [reveal]);
  useEffect(() => {
    if (focusRequest === 0) return;
    query.current?.focus();
    query.current?.select();
  }, [focusRequest]);

  const change = (changes: Partial<SearchForm>): void => {
    if ('query' in changes) setLeftOut(new Map());
    setForm({ ...form, ...changes });
  };
  // Only what is on screen is replaced: never a preview of text that the form has since moved on from.
  const replacement = JSON.stringify(results?.args) === JSON.stringify(args) ? args.replacement : undefined;
  const replace = async (chosen: Occurrence[]): Promise<void> => {
    if (replacement === undefined) return;
    const only = chosen.map(({ match: { path, line }, range: { column } }) => ({ path, line, column }));
    const { groupId } = (await tryTo('replace', call('workspace_replace', { ...args, replacement, only }))) ?? {};
    searchAgain();
    if (groupId === undefined) return;
    setLeftOut(new Map([...leftOut, ...marked(found, occurrences, chosen)]));
    const undo = async (): Promise<void> => {
      await call('history_undo', { groupId });
      setLeftOut((later) => new Map([...later].map(([path, marks]) => [path, leftOut.get(path) ?? marks])));
      searchAgain();
    };
    toast(`Replaced ${describe(chosen, 'occurrence')}`, { id: 'files.replace', action: { label: 'Undo', run: undo } });
  };
  const replaceAll = async (): Promise<void> => {
    const isAgreed = await confirm({
      title: `Replace ${describe(occurrences, 'occurrence')}?`,
      description: results?.truncated
        ? 'There are more than are shown. Only those shown are replaced; repeat it for the rest.'
        : 'The files are saved. You can undo it afterwards.',
      confirmLabel: 'Replace',
    });
    if (isAgreed) await replace(occurrences);
  };
  const leaveOut = (chosen: Occurrence[]): void => {
    const gone = new Set(chosen);
    const staying = occurrences.filter((each) => !gone.has(each));
    setLeftOut(new Map([...leftOut, ...marked(found, staying)]));
  };
  const canReplace = replacement !== undefined && results?.isComplete === true && occurrences.length > 0;

  let body: ReactNode = (
    <ResultList
      ref={list}
      occurrences={occurrences}
      onReplace={canReplace ? replace : undefined}
      onDismiss={leaveOut}
    />
  );
  if (form.query === '') {
    body = (
      <EmptyState
        icon={Search}
        title="Search this project"
        description="Unsaved text is searched too. Ignored files are left out."
      />
    );
  } else if (results?.error) body = <ErrorState title="That cannot be searched for" message={results.error} />;
  else if (results?.isComplete && occurrences.length === 0) {
    const left = form.includeIgnored ? undefined : 'Ignored files were left out. The filters can include them.';
    body = <EmptyState icon={SearchX} title="No results" description={left} />;
  }

  return (
    <div className="flex h-full min-h-0 flex-1 flex-col">
      <SearchFields
        form={form}
        queryRef={query}
        isInvalid={results?.error !== undefined}
        onChange={change}
        onSearch={searchAgain}
        onEnterResults={() => list.current?.element?.querySelector<HTMLElement>('[data-row]')?.focus()}
        onReplaceAll={canReplace ? replaceAll : undefined}
      />
      <div className="flex h-7 shrink-0 items-center gap-1 pr-2 pl-3 text-muted text-sm">
        <span role="status" className="min-w-0 flex-1 truncate">
          {occurrences.length > 0 && (results?.truncated ? `The first ${formatCount(MAX_RESULTS, 'result')}` : summary)}
          {!isSearching && results?.isComplete === false && ', stopped'}
        </span>
        {isSearching && (
          <span className="flex animate-appear-late items-center gap-1">
            <Spinner className="size-3.5" />
            <IconButton size="xs" icon={Square} label="Stop searching" onClick={stop} />
          </span>
        )}
      </div>
      {body}
    </div>
  );
}
