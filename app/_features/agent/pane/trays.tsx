import type { Conversation, PlanStep } from '@protocol/agents/agents.ts';
import clsx from 'clsx';
import { ChevronRight, Circle, CircleCheck, CircleDot, Clock, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { IconButton, tryTo } from '@/_ui/index.ts';
import { addToDraft } from '../composer/drafts.ts';

const STEP_ICONS = {
  pending: <Circle aria-label="To do" className="mt-0.5 size-3.5 text-faint" />,
  in_progress: <CircleDot aria-label="In progress" className="mt-0.5 size-3.5 text-accent-text" />,
  completed: <CircleCheck aria-label="Done" className="mt-0.5 size-3.5 text-success" />,
};

/** Open while the agent works through it, until the user says otherwise. */
export function Plan({ steps, isRunning }: { steps: PlanStep[]; isRunning: boolean }): ReactNode {
  const [wish, setWish] = useState<boolean>();
  if (steps.length === 0) return null;
  const done = steps.filter(({ status }) => status === 'completed').length;
  const isOpen = wish ?? (isRunning && done < steps.length);
  return (
    <section aria-label="Plan" className="rounded-lg border bg-inset text-sm">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setWish(!isOpen)}
        className="flex h-7 w-full items-center gap-1.5 rounded-lg px-2"
      >
        <ChevronRight className={clsx('size-3.5 text-faint transition-transform', isOpen && 'rotate-90')} />
        <span className="font-medium">Plan</span>
        <span className="min-w-0 flex-1 truncate text-left text-muted">
          {!isOpen && steps.find(({ status }) => status !== 'completed')?.text}
        </span>
        <span className="text-faint tabular-nums">
          {done} of {steps.length}
        </span>
      </button>
      {isOpen && (
        <ol className="flex max-h-32 flex-col gap-1 overflow-y-auto px-2 pb-2">
          {[...steps.entries()].map(([position, { text, status }]) => (
            <li key={position} className={clsx('flex gap-1.5 leading-4.5', status === 'completed' && 'text-faint')}>
              {STEP_ICONS[status]}
              {text}
            </li>
          ))}
        </ol>
      )}
    </section>
  );
}

export function Queue({
  conversation: { agentId, queue },
  draftKey,
}: {
  conversation: Conversation;
  draftKey: string;
}): ReactNode {
  if (queue.length === 0) return null;
  const takeBack = async (messageId: string): Promise<void> =>
    addToDraft(draftKey, await call('agent_unqueue', { agentId, messageId }));
  return (
    <ul
      aria-label="Queued messages"
      className="max-h-28 animate-appear-late divide-y overflow-y-auto rounded-lg border bg-inset text-sm"
    >
      {queue.map(({ messageId, text }) => (
        <li key={messageId} className="flex h-7 items-center gap-1.5 pr-1 pl-2">
          <Clock className="size-3.5 text-faint" />
          <span className="min-w-0 flex-1 truncate">{text}</span>
          <IconButton
            size="xs"
            icon={Undo2}
            label="Take back"
            onClick={() => tryTo('take it back', takeBack(messageId))}
          />
        </li>
      ))}
    </ul>
  );
}
