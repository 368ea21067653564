import { failureOf } from '@protocol/result.ts';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Kbd, type PickItem, tryTo } from '@/_ui/index.ts';
import { Picker } from '@/_ui/overlays/host/index.tsx';
import { afterPaint } from '../after-paint.ts';
import type { PaletteItem, PaletteSource } from '../contributions.ts';
import { currentContext, showPalette, useShell } from '../state/store.ts';
import { paletteSources } from './sources.tsx';

/** In a search of everything, one source may not push the others out of reach. */
const MAX_PER_SOURCE = 30;

interface Answer {
  query: string;
  items: PaletteItem[];
  error?: string;
}

/** Each source's latest answer, by its id. While one is on its way, what is known at once shows, or else the one before. */
function useAnswers(sources: PaletteSource[], query: string): { answers: Record<string, Answer>; isLoading: boolean } {
  const [searched, setSearched] = useState<Record<string, Answer>>({});
  const known = useMemo(
    () => new Map(sources.map((source) => [source.id, source.atOnce?.(query, currentContext())])),
    [sources, query],
  );
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    for (const { id, search } of sources) {
      if (!search) continue;
      const record = (answer: Omit<Answer, 'query'>): void => {
        if (!signal.aborted) setSearched((before) => ({ ...before, [id]: { query, ...answer } }));
      };
      // What is known at once is painted before a search shares the processor.
      new Promise<void>((resolve) => (known.get(id) ? afterPaint(resolve) : resolve()))
        .then(() => (signal.aborted ? [] : search(query, currentContext(), signal)))
        .then(
          (items) => record({ items }),
          (error: unknown) => record({ items: [], error: failureOf(error).message }),
        );
    }
    return () => controller.abort();
  }, [sources, query, known]);
  const answers = { ...searched };
  for (const [id, items] of known) if (items && searched[id]?.query !== query) answers[id] = { query, items };
  return { answers, isLoading: sources.some(({ id, search }) => search && searched[id]?.query !== query) };
}

const close = (): void => useShell.setState({ palette: undefined });

function pick({ label, run }: PaletteItem): void {
  close();
  // The dialog gives the focus back in a timer of its own, and a command acts on what has the focus.
  setTimeout(() => setTimeout(() => void tryTo(`open ${label}`, run)));
}

export function Palette({ query }: { query: string }): ReactNode {
  const [all] = useState(() => paletteSources().filter((source) => source.when?.(currentContext()) ?? true));
  const prefix = all.find((source) => source.prefix && query.startsWith(source.prefix))?.prefix;
  const sources = useMemo(() => all.filter((source) => source.prefix === prefix), [all, prefix]);
  const words = query.slice(prefix?.length).trim();
  const { answers, isLoading } = useAnswers(sources, words);
  const items = sources.flatMap(({ id, title }) =>
    (answers[id]?.items ?? [])
      .slice(0, prefix ? undefined : MAX_PER_SOURCE)
      .map((item): PickItem<PaletteItem> => ({ ...item, value: item, group: prefix ? undefined : title })),
  );
  const footer = useMemo(
    () => (
      <div className="flex h-8 shrink-0 items-center gap-4 overflow-hidden whitespace-nowrap border-t px-3.5 text-faint text-sm">
        {all.map(
          ({ id, prefix: keys, title }) =>
            keys && (
              <span key={id} className="flex items-center gap-1.5">
                <Kbd keys={keys} />
                {title}
              </span>
            ),
        )}
      </div>
    ),
    [all],
  );
  return (
    <Picker
      label="Command palette"
      placeholder="Go to a file, tab, space or command"
      query={query}
      highlight={words}
      onQuery={showPalette}
      items={items}
      isLoading={isLoading}
      emptyText={sources.map(({ id }) => answers[id]?.error).find(Boolean) ?? 'Nothing matches.'}
      onPick={pick}
      onClose={close}
      footer={footer}
    />
  );
}
