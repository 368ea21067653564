import type { ISearchOptions, SearchAddon } from '@xterm/addon-search';
import { CaseSensitive, Regex } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { FindBar, IconButton, tokenColor } from '@/_ui/index.ts';

interface Props {
  search: SearchAddon;
  /** Changes each time the field should take the keyboard. */
  focusRequest: number;
  onClose(): void;
}

const NOTHING = { index: -1, count: 0 };

function decorations(): ISearchOptions['decorations'] {
  const [match, active] = [tokenColor('yellow'), tokenColor('accent')];
  return {
    matchBorder: match,
    matchOverviewRuler: match,
    activeMatchBorder: active,
    activeMatchColorOverviewRuler: active,
  };
}

export function OutputFindBar({ search, focusRequest, onClose }: Props): ReactNode {
  const [query, setQuery] = useState('');
  const [caseSensitive, setCaseSensitive] = useState(false);
  const [regex, setRegex] = useState(false);
  const [found, setFound] = useState(NOTHING);

  const find = useCallback(
    (direction: 'findNext' | 'findPrevious', incremental = false): void => {
      try {
        if (!search[direction](query, { caseSensitive, regex, incremental, decorations: decorations() }))
          setFound(NOTHING);
      } catch {
        // Half a regular expression.
        setFound(NOTHING);
      }
    },
    [search, query, caseSensitive, regex],
  );
  useEffect(() => {
    const listener = search.onDidChangeResults(({ resultIndex, resultCount }) =>
      setFound({ index: resultIndex, count: resultCount }),
    );
    return () => listener.dispose();
  }, [search]);
  useEffect(() => {
    find('findPrevious', true);
    return () => search.clearDecorations();
  }, [search, find]);
  return (
    <FindBar
      label="Find in output"
      value={query}
      onChange={setQuery}
      enterStep={-1}
      onStep={(step) => find(step === 1 ? 'findNext' : 'findPrevious')}
      {...{ found, focusRequest, onClose }}
    >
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
    </FindBar>
  );
}
