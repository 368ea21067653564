import { clientIdOf } from '@protocol/caller.ts';
import { ArrowDown } from 'lucide-react';
import { memo, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { useCollection } from '@/_client/index.ts';
import { Button, ErrorState, IconButton, Loading, Spinner, tryTo } from '@/_ui/index.ts';
import { InlineRequest } from '../inline-request.tsx';
import { EntryView } from './entry-view.tsx';
import { useTranscript } from './use-transcript.ts';

interface Props {
  agentId: string;
  isRunning: boolean;
  isAsking: boolean;
  isVisible: boolean;
  activity: string | null;
}

/** While the user follows the end, no more entries than this stay in the page. */
const MAX_FOLLOWED = 300;
const NEAR_END_PX = 80;

/** The column is reversed, so the browser itself keeps the end in view and the place steady as pages are added. */
export const Transcript = memo(({ agentId, isRunning, isAsking, isVisible, activity }: Props): ReactNode => {
  const { page, error, reload, loadEarlier, trim } = useTranscript(agentId);
  const requests =
    useCollection('permissionRequests')?.filter(({ caller }) => [caller.id, clientIdOf(caller.id)].includes(agentId)) ??
    [];
  const scroller = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState<HTMLElement | null>(null);
  const [isAway, setAway] = useState(false);
  const showEarlier = (): unknown => tryTo('load earlier messages', loadEarlier());
  const onTopSeen = useEffectEvent(showEarlier);
  const onTooLong = useEffectEvent(trim);
  const isTooLong = !isAway && (page?.entries.length ?? 0) > MAX_FOLLOWED;
  const lastAsked = page?.entries.findLast(({ kind }) => kind === 'user')?.seq;

  useEffect(() => {
    if (!top) return;
    const observer = new IntersectionObserver(([seen]) => seen?.isIntersecting && onTopSeen(), {
      root: scroller.current,
      rootMargin: '200px',
    });
    observer.observe(top);
    return () => observer.disconnect();
  }, [top]);
  useEffect(() => {
    if (isTooLong) onTooLong();
  }, [isTooLong]);
  useEffect(() => {
    if (lastAsked && isRunning) scroller.current?.scrollTo({ top: 0 });
  }, [lastAsked, isRunning]);

  if (error) return <ErrorState title="Could not load the conversation" message={error} onRetry={reload} />;
  if (!page) return <Loading />;
  const { entries, hasEarlier } = page;
  const last = entries.at(-1);
  const ending = last?.kind === 'turn' && !isRunning ? entries.slice(last.stopReason === 'question' ? -2 : -1) : [];
  const latest = isAsking ? [entries.findLast(({ kind }) => kind === 'question')] : ending;
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        onScroll={({ currentTarget }) => setAway(currentTarget.scrollTop < -NEAR_END_PX)}
        className="flex flex-1 basis-0 flex-col-reverse overflow-y-auto contain-strict"
      >
        <div
          role="log"
          aria-label="Transcript"
          aria-busy={isRunning}
          className="mx-auto mb-auto flex w-full max-w-3xl shrink-0 flex-col gap-2 p-3"
        >
          {hasEarlier && (
            <Button
              key={`before ${entries[0]?.seq}`}
              ref={setTop}
              variant="ghost"
              size="sm"
              className="self-center"
              onClick={showEarlier}
            >
              Show earlier messages
            </Button>
          )}
          {entries.map((entry) => (
            <EntryView
              key={entry.seq}
              agentId={agentId}
              entry={entry}
              isLive={isRunning && entry === last}
              isLatest={latest.includes(entry)}
              isHeld={
                entry.kind === 'tool' &&
                entry.status === 'running' &&
                requests.some(({ toolName }) => toolName === entry.name)
              }
            />
          ))}
          {requests.map((request) => (
            <InlineRequest key={request.requestId} request={request} isVisible={isVisible} />
          ))}
          {(isRunning || activity) && requests.length === 0 && (
            <p role="status" className="flex gap-2 px-1 text-faint text-sm">
              <Spinner className="mt-px size-3.5" />
              {activity ?? 'Working'}
            </p>
          )}
        </div>
      </div>
      {isAway && (
        <div className="floating absolute bottom-2 left-1/2 flex -translate-x-1/2">
          <IconButton
            icon={ArrowDown}
            size="md"
            label="Go to the end"
            onClick={() => scroller.current?.scrollTo({ top: 0 })}
          />
        </div>
      )}
    </div>
  );
});
