import type { IndexStatus } from '@protocol/agents/knowledge.ts';
import { Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, useSetting } from '@/_client/index.ts';
import { Button, formatCount, IconButton, Progress, tryTo } from '@/_ui/index.ts';
import { chooseModel, MODEL_SETTING } from './view-actions.tsx';

function describe({ state, sources, waiting, chunks, unembedded }: IndexStatus): { text: string; done?: number } {
  if (state === 'paused') return { text: 'Indexing is paused' };
  if (state === 'embedding')
    return { text: `Embedding, ${formatCount(unembedded, 'passage')} left`, done: 1 - unembedded / (chunks || 1) };
  if (state === 'ready') return { text: `${formatCount(sources, 'file')} indexed` };
  if (waiting === 0) return { text: 'Indexing…' };
  return { text: `Indexing, ${formatCount(waiting, 'file')} left`, done: sources / (sources + waiting) };
}

export function IndexFooter({ projectId, status }: { projectId: string; status: IndexStatus }): ReactNode {
  const model = useSetting<string>(MODEL_SETTING);
  const { text, done } = describe(status);
  const resume = status.state === 'paused';
  return (
    <div className="shrink-0 border-t">
      {status.state !== 'ready' && !resume && <Progress label="Indexing" value={done} />}
      <div className="flex h-8 items-center gap-1 pr-1 pl-3 text-muted text-sm">
        <span className="flex-1 whitespace-nowrap tabular-nums">{text}</span>
        {status.state === 'ready' ? (
          <Button
            size="sm"
            variant="ghost"
            data-tip={model ? 'Change the embedding model' : 'Choose an embedding model to match meaning too'}
            onClick={chooseModel}
            className="min-w-0 shrink!"
          >
            <span className="truncate">{model || 'Words only'}</span>
          </Button>
        ) : (
          <IconButton
            icon={resume ? Play : Pause}
            label={resume ? 'Resume indexing' : 'Pause indexing'}
            onClick={() => tryTo('change indexing', call('knowledge_pause', { projectId, resume }))}
          />
        )}
      </div>
    </div>
  );
}
