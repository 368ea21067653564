import { failureOf } from '@protocol/result.ts';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Kbd, type PickItem, tryTo } from '@/_ui/index.ts';
import { Picker } from '@/_ui/overlays/host/index.tsx';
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

/** Each source's latest answer, by its id. The one before stays up while a new one is on its way. */
function useAnswers(sources: PaletteSource[], query: string): Record<string, Answer> {
  const [answers, setAnswers] = useState<Record<string, Answer>>({});
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    for (const source of sources) {
      const record = (answer: Omit<Answer, 'query'>): void => {
        if (!signal.aborted) setAnswers((before) => ({ ...before, [source.id]: { query, ...answer } }));
      };
      Promise.resolve()
        .then(() => source.search(query, currentContext(), signal))
        .then(
          (items) => record({ items }),
          (error: unknown) => record({ items: [], error: failureOf(error).message }),
        );
    }
    return () => controller.abort();
  }, [sources, query]);
  return answers;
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
  const answers = useAnswers(sources, words);
  const items = sources.flatMap(({ id, title }) =>
    (answers[id]?.items ?? [])
      .slice(0, prefix ? undefined : MAX_PER_SOURCE)
      .map((item): PickItem<PaletteItem> => ({ ...item, value: item, group: prefix ? undefined : title })),
  );
  const footer = (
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
  );
  return (
    <Picker
      label="Command palette"
      placeholder="Go to a file, tab, space or command"
      query={query}
      highlight={words}
      onQuery={showPalette}
      items={items}
      isLoading={sources.some(({ id }) => answers[id]?.query !== words)}
      emptyText={sources.map(({ id }) => answers[id]?.error).find(Boolean) ?? 'Nothing matches.'}
      onPick={pick}
      onClose={close}
      footer={footer}
    />
  );
}
