import type { Entry, TranscriptEvent } from '@protocol/agents/agents.ts';
import { messageOf } from '@protocol/result.ts';
import { startTransition, useEffect, useLayoutEffect, useState } from 'react';
import { call, watchChannel } from '@/_client/index.ts';
import { Pace } from './pace.ts';

interface Loaded {
  entries: Entry[];
  hasEarlier: boolean;
}

export interface LiveTranscript {
  /** Undefined while loading. */
  page: Loaded | undefined;
  error: string | undefined;
  reload(): void;
  loadEarlier(): Promise<void>;
  /** Lets go of all but the latest entries. */
  trim(): void;
}

const FIRST_PAGE = 30;
const PAGE = 60;

function apply(page: Loaded, event: TranscriptEvent): Loaded {
  const seq = event.type === 'entry' ? event.entry.seq : event.seq;
  const index = page.entries.findLastIndex((entry) => entry.seq <= seq);
  const known = page.entries[index]?.seq === seq ? page.entries[index] : undefined;
  let { entries } = page;
  if (event.type === 'entry') {
    if (known) entries = entries.with(index, event.entry);
    else if (index >= 0 || !page.hasEarlier) entries = entries.toSpliced(index + 1, 0, event.entry);
  } else if (known && event.type === 'removed') entries = entries.toSpliced(index, 1);
  else if (known && event.type === 'text')
    entries = entries.with(index, { ...known, text: known.text.slice(0, event.offset) + event.text });
  return { ...page, entries };
}

/** The end of a transcript, live. Updates are transitions, which give way to keys. */
export function useTranscript(agentId: string): LiveTranscript {
  const [page, setPage] = useState<Loaded>();
  const [error, setError] = useState<string>();
  const [round, setRound] = useState(0);
  const [pace] = useState(() => new Pace());
  useLayoutEffect(() => page && pace.noteDrawn(), [page, pace]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new round is a retry
  useEffect(() => {
    let missed: TranscriptEvent[] | undefined;
    let gathered: TranscriptEvent[] = [];
    const draw = (): void => {
      const events = gathered;
      gathered = [];
      startTransition(() => setPage((now) => now && events.reduce(apply, now)));
    };
    const gather = (events: TranscriptEvent[]): void => {
      if (gathered.length === 0) pace.schedule(draw);
      gathered.push(...events);
    };
    const load = async (): Promise<void> => {
      const meanwhile: TranscriptEvent[] = [];
      missed = meanwhile;
      gathered = [];
      const { entries, hasEarlier } = await call('agent_read', { agentId, limit: FIRST_PAGE });
      if (missed !== meanwhile) return;
      missed = undefined;
      setError(undefined);
      setPage(meanwhile.reduce(apply, { entries, hasEarlier }));
    };
    return watchChannel('transcripts', agentId, (update) => {
      if (update.type === 'reset') load().catch((failure: unknown) => setError(messageOf(failure)));
      else if (missed) missed.push(...update.events);
      else gather(update.events);
    });
  }, [agentId, round]);

  return {
    page,
    error,
    reload: () => setRound(round + 1),
    async loadEarlier() {
      const before = page?.entries[0]?.seq;
      const { entries, hasEarlier } = await call('agent_read', { agentId, before, limit: PAGE });
      setPage((now) =>
        now && now.entries[0]?.seq === before ? { entries: [...entries, ...now.entries], hasEarlier } : now,
      );
    },
    trim: () => setPage((now) => now && { entries: now.entries.slice(-PAGE * 2), hasEarlier: true }),
  };
}
