import { Brain, Plus, SearchX, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useChannel, useItem, useQuery, useSetting } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import {
  Banner,
  Button,
  confirm,
  EmptyState,
  ErrorState,
  formatRelativeTime,
  IconButton,
  Loading,
  SearchInput,
  SettingsRow,
  SettingsSection,
  Switch,
  Toolbar,
  tryTo,
} from '@/_ui/index.ts';
import { useSettled } from '../knowledge/index.ts';
import { type Draft, FactDialog } from './fact-dialog.tsx';
import { ConversationLink, FactList, sentenceOf } from './fact-list.tsx';

const LEARNING = 'memory.extractFacts';
const NEW_FACT: Draft = { kind: 'decision', subject: '', relation: '', object: '' };

function setLearning(value: boolean): Promise<unknown> {
  return tryTo('change the setting', call('settings_set', { key: LEARNING, value }));
}

async function clear(projectId: string): Promise<void> {
  const description = 'Its conversations are kept, and agents can still recall from them.';
  if (
    await confirm({ title: "Delete all of this project's facts?", description, confirmLabel: 'Delete', isDanger: true })
  )
    await call('memory_clear', { projectId });
}

function Memory({ projectId }: { projectId: string }): ReactNode {
  const { data, error, reload } = useQuery('memory_facts', { projectId });
  useChannel('factChanges', projectId, reload);
  const failure = useItem('extractionFailures', projectId);
  const isLearning = useSetting<boolean>(LEARNING) ?? false;
  const [text, setText] = useState('');
  const [draft, setDraft] = useState<Draft>();
  const query = useSettled(text.trim());
  const recalled = useQuery('memory_recall', query ? { projectId, query } : null);
  const passages = (query && recalled.data?.passages) || [];
  const all = data?.facts ?? [];
  const words = query.toLowerCase().split(/\s+/);
  const facts = all.filter((fact) => words.every((word) => sentenceOf(fact).toLowerCase().includes(word)));

  const body = (): ReactNode => {
    if (error) return <ErrorState title="Could not read the memory" message={error} onRetry={reload} />;
    if (!data) return <Loading />;
    if (facts.length + passages.length > 0) {
      return (
        <div className="min-h-0 flex-1 overflow-y-auto">
          <div className="mx-auto max-w-3xl p-6">
            <FactList
              facts={facts}
              subjects={new Set(all.map(({ subject }) => subject.toLowerCase()))}
              onEdit={setDraft}
              onFollow={setText}
            />
            {passages.length > 0 && (
              <SettingsSection title="From conversations" description="To be rid of one, delete its conversation.">
                {[...passages.entries()].map(([rank, passage]) => (
                  <SettingsRow
                    key={rank}
                    title={
                      <>
                        <ConversationLink {...passage} />
                        <span className="font-normal text-faint text-sm">{formatRelativeTime(passage.updatedAt)}</span>
                      </>
                    }
                    description={<span className="line-clamp-6 whitespace-pre-line">{passage.text}</span>}
                  />
                ))}
              </SettingsSection>
            )}
          </div>
        </div>
      );
    }
    if (query && recalled.isLoading) return <Loading />;
    if (query && recalled.error)
      return <ErrorState title="The search failed" message={recalled.error} onRetry={recalled.reload} />;
    if (query) return <EmptyState icon={SearchX} title="Nothing comes up" description="Try other words." />;
    return (
      <EmptyState
        icon={Brain}
        title="No facts yet"
        description={
          isLearning
            ? 'After each turn of a conversation, the things, relations and decisions in it are noted here.'
            : "Agents recall from this project's conversations. A model can also note the things, relations and decisions in them, at one more call for each turn."
        }
      >
        {!isLearning && (
          <Button variant="primary" onClick={() => setLearning(true)}>
            Learn from conversations
          </Button>
        )}
      </EmptyState>
    );
  };
  return (
    <div className="flex size-full flex-col">
      <Toolbar>
        <SearchInput data-autofocus label="Search memory" value={text} onChange={setText} className="mr-auto w-64" />
        <Switch
          label="Learn facts"
          checked={isLearning}
          onChange={setLearning}
          className="mx-1 shrink-0 text-muted text-sm"
        />
        <Button size="sm" variant="ghost" icon={Plus} onClick={() => setDraft(NEW_FACT)}>
          New fact
        </Button>
        <IconButton
          icon={Trash2}
          label="Delete all facts"
          disabled={all.length === 0}
          onClick={() => tryTo('delete the facts', clear(projectId))}
        />
      </Toolbar>
      {isLearning && failure && <Banner tone="warning">{failure}</Banner>}
      {body()}
      {draft && <FactDialog projectId={projectId} initial={draft} onClose={() => setDraft(undefined)} />}
    </div>
  );
}

export default function MemoryPane({ projectId }: PaneProps): ReactNode {
  if (projectId) return <Memory projectId={projectId} />;
  return <EmptyState icon={Brain} title="This space has no project" description="Each project has its own memory." />;
}
