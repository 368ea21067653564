import { Sparkles } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useItem, useQuery } from '@/_client/index.ts';
import type { ViewProps } from '@/_shell/index.ts';
import { Banner, IconButton, SearchInput } from '@/_ui/index.ts';
import { Answer } from './answer.tsx';
import { IndexFooter } from './index-footer.tsx';
import { Results } from './results.tsx';
import { Shelves } from './shelves.tsx';
import { useSettled } from './use-settled.ts';

const SHOWN_HITS = 30;

export default function KnowledgeView({ projectId, isVisible, focusRequest }: ViewProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState('');
  const query = useSettled(text.trim());
  const [question, setQuestion] = useState<string>();
  const report = useQuery('knowledge_status', isVisible ? { projectId } : null);
  const status = useItem('knowledgeStatus', projectId) ?? report.data;
  const search = useQuery('knowledge_search', query ? { projectId, query, limit: SHOWN_HITS } : null);
  useEffect(() => {
    if (focusRequest) field.current?.select();
  }, [focusRequest]);
  const finished = status?.state === 'ready' ? `${status.sources} ${status.chunks} ${status.unembedded}` : undefined;
  useEffect(() => {
    if (!finished) return;
    search.reload();
    report.reload();
  }, [finished, search.reload, report.reload]);

  const change = (next: string): void => {
    setText(next);
    setQuestion(undefined);
  };
  const ask = (): void => setQuestion(text.trim() || undefined);
  const warning = report.error ?? (query && search.data?.warning ? search.data.warning : status?.warning);
  return (
    <div data-rows className="flex min-h-0 flex-1 flex-col">
      <SearchInput
        ref={field}
        label="Search by meaning"
        value={text}
        onChange={change}
        onKeyDown={(event) => {
          if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) ask();
          else if (event.key === 'Enter') search.reload();
          else if (event.key === 'ArrowDown') {
            event.preventDefault();
            event.currentTarget.closest('[data-rows]')?.querySelector<HTMLElement>('[data-row]')?.focus();
          }
        }}
        trailing={
          <IconButton size="xs" icon={Sparkles} label="Answer from the sources" keys="Mod+Enter" onClick={ask} />
        }
        className="mx-2 mb-2 shrink-0"
      />
      {warning && (
        <Banner tone="warning" className="border-t">
          {warning}
        </Banner>
      )}
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto pb-2">
        {question && (
          <Answer key={question} projectId={projectId} question={question} onClose={() => setQuestion(undefined)} />
        )}
        {query ? (
          <Results search={search} query={query} />
        ) : (
          <Shelves projectId={projectId} skipped={report.data?.skipped ?? []} />
        )}
      </div>
      {status && <IndexFooter projectId={projectId} status={status} />}
    </div>
  );
}
