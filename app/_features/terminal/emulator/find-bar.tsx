import type { ISearchOptions, SearchAddon } from '@xterm/addon-search';
import { ArrowDown, ArrowUp, CaseSensitive, Regex, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { IconButton, Input, tokenColor } from '@/_ui/index.ts';

interface FindBarProps {
  search: SearchAddon;
  /** Changes each time the field should take the keyboard. */
  focusRequest: number;
  onClose(): void;
}

function decorations(): ISearchOptions['decorations'] {
  const [match, active] = [tokenColor('yellow'), tokenColor('accent')];
  return {
    matchBorder: match,
    matchOverviewRuler: match,
    activeMatchBorder: active,
    activeMatchColorOverviewRuler: active,
  };
}

export function FindBar({ search, focusRequest, onClose }: FindBarProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState('');
  const [caseSensitive, setCaseSensitive] = useState(false);
  const [regex, setRegex] = useState(false);
  const [status, setStatus] = useState('');

  const find = useCallback(
    (direction: 'findNext' | 'findPrevious', incremental = false): void => {
      try {
        if (!search[direction](query, { caseSensitive, regex, incremental, decorations: decorations() }))
          setStatus(query && 'No results');
      } catch {
        setStatus('Invalid');
      }
    },
    [search, query, caseSensitive, regex],
  );
  useEffect(() => {
    const listener = search.onDidChangeResults(({ resultIndex, resultCount }) =>
      setStatus(
        resultCount === 0 ? 'No results' : resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`,
      ),
    );
    return () => listener.dispose();
  }, [search]);
  useEffect(() => {
    find('findPrevious', true);
    return () => search.clearDecorations();
  }, [search, find]);
  useEffect(() => {
    if (focusRequest) field.current?.select();
  }, [focusRequest]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') onClose();
    else if (event.key === 'Enter' && event.target === field.current)
      find(event.shiftKey ? 'findNext' : 'findPrevious');
  };
  return (
    <search
      onKeyDown={onKeyDown}
      className="floating absolute top-1 right-4 z-10 flex max-w-[90%] items-center gap-1 p-1"
    >
      <Input
        ref={field}
        aria-label="Find in output"
        placeholder="Find"
        className="w-56"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
        trailing={
          <>
            <IconButton
              size="xs"
              icon={CaseSensitive}
              label="Match case"
              isPressed={caseSensitive}
              onClick={() => setCaseSensitive(!caseSensitive)}
            />
            <IconButton
              size="xs"
              icon={Regex}
              label="Regular expression"
              isPressed={regex}
              onClick={() => setRegex(!regex)}
            />
          </>
        }
      />
      <output className="w-18 shrink-0 px-1 text-muted text-sm tabular-nums">{query && status}</output>
      <IconButton icon={ArrowUp} label="Previous match" keys="Enter" onClick={() => find('findPrevious')} />
      <IconButton icon={ArrowDown} label="Next match" keys="Shift+Enter" onClick={() => find('findNext')} />
      <IconButton icon={X} label="Close find" keys="Escape" onClick={onClose} />
    </search>
  );
}
