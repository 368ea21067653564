import type { SearchMatch } from '@protocol/files/files.ts';
import { messageOf, type ToolProgress } from '@protocol/result.ts';
import { useEffect, useRef, useState } from 'react';
import { call, useChannel } from '@/_client/index.ts';
import type { SearchArguments } from './form.ts';

export const MAX_RESULTS = 10_000;
/** The pause in typing, and in changes on disk, after which the search runs. */
const TYPING_MS = 120;
const CHANGES_MS = 500;

export interface Results {
  /** What was searched for, which a replacement must repeat: the form may have moved on. */
  args: SearchArguments;
  matches: SearchMatch[];
  truncated?: boolean;
  isComplete: boolean;
  error?: string;
}

export interface RunningSearch {
  results: Results | undefined;
  isSearching: boolean;
  searchAgain(): void;
  stop(): void;
}

/** Searches as the arguments change, and while `isLive` as files do. Old results stay until new ones come. */
export function useSearch(args: SearchArguments, isLive: boolean): RunningSearch {
  const [results, setResults] = useState<Results>();
  const [isSearching, setSearching] = useState(false);
  const [round, setRound] = useState(0);
  const [isStale, setStale] = useState(false);
  const running = useRef<AbortController>(undefined);
  const lastSearched = useRef('');
  const json = JSON.stringify(args);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new round runs the same search again
  useEffect(() => {
    const searched: SearchArguments = JSON.parse(json);
    const isRepeat = lastSearched.current === json;
    lastSearched.current = json;
    setSearching(searched.query !== '');
    if (searched.query === '') return setResults(undefined);
    const controller = new AbortController();
    const { signal } = controller;
    running.current = controller;
    let matches: SearchMatch[] = [];
    const onProgress = ({ output }: ToolProgress): void => {
      matches = matches.concat(JSON.parse(output ?? '[]'));
      setResults({ args: searched, matches, isComplete: false });
    };
    const search = async (): Promise<void> => {
      setStale(false);
      const outcome = await call(
        'workspace_search',
        { ...searched, limit: MAX_RESULTS, stream: !isRepeat },
        { signal, onProgress },
      ).catch((error: unknown) => ({ matches: [], error: messageOf(error) }));
      if (signal.aborted) return;
      setResults({ args: searched, ...outcome, isComplete: true });
      setSearching(false);
    };
    const timer = setTimeout(search, isRepeat ? 0 : TYPING_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [json, round]);

  useChannel('treeUpdates', args.projectId, ({ type }) => type === 'events' && setStale(true));
  const isDue = isStale && isLive && !isSearching && results?.isComplete === true;
  useEffect(() => {
    const timer = isDue ? setTimeout(() => setRound((count) => count + 1), CHANGES_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isDue]);

  const stop = (): void => {
    running.current?.abort();
    setSearching(false);
    setResults((before) => (before?.isComplete ? undefined : before));
  };
  return { results, isSearching, searchAgain: () => setRound((count) => count + 1), stop };
}
