import type { Entry, EntryOf } from '@protocol/agents/agents.ts';
import clsx from 'clsx';
import { CircleAlert, Info, MessageCircleQuestion, Paperclip, TriangleAlert } from 'lucide-react';
import { type MouseEvent, memo, type ReactNode } from 'react';
import { call } from '@/_client/index.ts';
import { activatePane, currentPanes } from '@/_shell/index.ts';
import { Badge, Button, formatDuration, tryTo } from '@/_ui/index.ts';
import { ChangesCard } from '../review/changes-card.tsx';
import { Disclosure, Output, Picture } from './parts.tsx';
import { Prose } from './prose.tsx';
import { ToolCard } from './tool-card.tsx';
import { WorkerTree } from './worker-tree.tsx';

interface Props<Shown = Entry> {
  agentId: string;
  entry: Shown;
  /** It is still being written. */
  isLive: boolean;
  /** Nothing has followed it, so its buttons still apply. */
  isLatest: boolean;
  /** It is a call that waits for the user's leave. */
  isHeld: boolean;
}

/** These show as the plan and as a question. */
const SHOWN_ELSEWHERE = new Set(['update_plan', 'ask_user']);
const NOTICE_ICONS = {
  info: <Info className="mt-0.5 size-3.5 text-faint" />,
  warning: <TriangleAlert className="mt-0.5 size-3.5 text-warning" />,
  danger: <CircleAlert className="mt-0.5 size-3.5 text-danger" />,
};
const GO_ON: Partial<Record<EntryOf<'turn'>['stopReason'], string>> = {
  stalled: 'Continue',
  max_steps: 'Continue',
  max_tokens: 'Continue',
  error: 'Try again',
};

/** To the model a command's exit code is a result like any other, but the user wants to see that it failed. */
function shownStatus({ name, status, text }: EntryOf<'tool'>, isHeld: boolean): EntryOf<'tool'>['status'] {
  if (isHeld) return 'pending';
  return name === 'shell_run' && status === 'done' && /^Exit code [1-9]/.test(text) ? 'failed' : status;
}

function SendButton({ agentId, text }: { agentId: string; text: string }): ReactNode {
  const send = ({ detail: clicks }: MouseEvent): void => {
    if (clicks > 1) return;
    void tryTo('send the message', call('agent_send', { agentId, text }));
    // The button is about to go, and would take the focus with it.
    const pane = currentPanes().find(({ key }) => key === agentId);
    if (pane) activatePane(pane.paneId, { focus: true });
  };
  return (
    <Button size="sm" className="h-auto! min-h-6 max-w-full whitespace-normal! py-0.5" onClick={send}>
      {text}
    </Button>
  );
}

function UserMessage({ agentId, entry: { text, attached } }: Props<EntryOf<'user'>>): ReactNode {
  return (
    <article aria-label="You" className="flex flex-col gap-2 rounded-lg bg-selected px-3 py-2 not-first:mt-3">
      {text && <p className="wrap-anywhere max-h-72 overflow-y-auto whitespace-pre-wrap">{text}</p>}
      {attached.length > 0 && (
        <div className="flex flex-wrap items-end gap-1.5">
          {[...attached.entries()].map(([position, { label, imageId }]) =>
            imageId === undefined ? (
              <Badge key={position} className="max-w-full">
                <Paperclip className="size-3" />
                <span className="truncate">{label}</span>
              </Badge>
            ) : (
              <Picture key={position} agentId={agentId} imageId={imageId} label={label} />
            ),
          )}
        </div>
      )}
    </article>
  );
}

function Notice({ entry: { tone, text, detail } }: Props<EntryOf<'notice'>>): ReactNode {
  if (tone === 'info' && detail) return <Disclosure label={text}>{detail}</Disclosure>;
  return (
    <div
      role={tone === 'danger' ? 'alert' : undefined}
      className={clsx('rounded-lg', { 'bg-danger/8': tone === 'danger', 'bg-warning/8': tone === 'warning' })}
    >
      <p className={clsx('flex gap-2', tone === 'info' ? 'px-1 text-faint text-sm leading-4.5' : 'px-2.5 py-2')}>
        {NOTICE_ICONS[tone]}
        <span className="wrap-anywhere min-w-0">{text}</span>
      </p>
      {detail && <Output label="Details" text={detail} />}
    </div>
  );
}

function Question({ agentId, entry: { text, options }, isLatest }: Props<EntryOf<'question'>>): ReactNode {
  return (
    <div className={clsx('flex gap-1 rounded-lg border px-2.5 py-2', isLatest && 'border-accent-text/60')}>
      <MessageCircleQuestion className="mt-0.5 text-accent-text" />
      <div className="min-w-0 flex-1">
        <Prose text={text} isStreaming={false} />
        {isLatest && options.length > 0 && (
          <div className="mt-2 flex flex-wrap gap-1.5 px-1">
            {[...new Set(options)].map((option) => (
              <SendButton key={option} agentId={agentId} text={option} />
            ))}
          </div>
        )}
      </div>
    </div>
  );
}

function TurnEnd({ agentId, entry, isLatest }: Props<EntryOf<'turn'>>): ReactNode {
  const { stopReason, durationMs, files } = entry;
  const goOn = isLatest && GO_ON[stopReason];
  return (
    <>
      {files.length > 0 && <ChangesCard agentId={agentId} entry={entry} />}
      {goOn ? (
        <div>
          <SendButton agentId={agentId} text={goOn} />
        </div>
      ) : (
        (stopReason === 'end_turn' || stopReason === 'cancelled') && (
          <p className="px-1 text-faint text-xs">
            {stopReason === 'cancelled' ? 'Stopped after' : 'Done in'} {formatDuration(durationMs)}
          </p>
        )
      )}
    </>
  );
}

export const EntryView = memo((props: Props): ReactNode => {
  const { agentId, entry, isLive } = props;
  switch (entry.kind) {
    case 'user':
      return <UserMessage {...props} entry={entry} />;
    case 'assistant':
      return entry.text.trim() && <Prose text={entry.text} isStreaming={isLive} />;
    case 'reasoning':
      return (
        entry.text.trim() && (
          <Disclosure label={isLive ? `Thinking: ${entry.text.slice(-60)}` : 'Reasoning'}>
            {entry.text.trim()}
          </Disclosure>
        )
      );
    case 'tool':
      if (entry.workers) return <WorkerTree steps={entry.workers} isRunning={entry.status === 'running'} />;
      return (
        (entry.status === 'failed' || !SHOWN_ELSEWHERE.has(entry.name)) && (
          <ToolCard agentId={agentId} entry={{ ...entry, status: shownStatus(entry, props.isHeld) }} />
        )
      );
    case 'question':
      return <Question {...props} entry={entry} />;
    case 'notice':
      return <Notice {...props} entry={entry} />;
    case 'turn':
      return <TurnEnd {...props} entry={entry} />;
  }
});
