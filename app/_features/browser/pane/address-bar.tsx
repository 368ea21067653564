import { BLANK_URL, type Tab } from '@protocol/browser/browser.ts';
import clsx from 'clsx';
import { History } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, type RefObject, useId, useState } from 'react';
import { call, useQuery } from '@/_client/index.ts';
import { Badge, Button, tryTo } from '@/_ui/index.ts';
import { shortUrl } from '../labels.tsx';
import { navigate } from './actions.ts';
import { SiteButton } from './site-button.tsx';

const MAX_SUGGESTIONS = 8;

interface AddressBarProps {
  tab: Tab;
  ref: RefObject<HTMLInputElement | null>;
  /** Shown where there is more than one profile. */
  profileName: string | undefined;
  onDone(): void;
}

export function AddressBar({ tab, ref, profileName, onDone }: AddressBarProps): ReactNode {
  const { tabId, profileId, zoom } = tab;
  const listId = useId();
  const [typed, setTyped] = useState<string>();
  const [active, setActive] = useState(-1);
  // The address that was asked for stays on show until its page has come.
  const [asked, setAsked] = useState<{ url: string; from: string; hasBegun?: boolean }>();
  const isLoading = tab.progress !== null;
  if (asked && (asked.from !== tab.url || (asked.hasBegun && !isLoading))) setAsked(undefined);
  else if (asked && isLoading && !asked.hasBegun) setAsked({ ...asked, hasBegun: true });

  const query = typed?.trim().slice(0, 2000);
  const { data } = useQuery('visit_list', query ? { profileId, query, order: 'best', limit: MAX_SUGGESTIONS } : null);
  const suggestions = (query && data?.visits) || [];
  const shown = typed ?? asked?.url ?? (tab.url === BLANK_URL ? '' : tab.url);

  const edit = (text: string | undefined): void => {
    setTyped(text);
    setActive(-1);
  };
  const open = (url: string): void => {
    edit(undefined);
    setAsked({ url, from: tab.url });
    onDone();
    void navigate(tab, url);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing) return;
    if (step) {
      event.preventDefault();
      setActive(((active + 1 + step + suggestions.length + 1) % (suggestions.length + 1)) - 1);
    } else if (event.key === 'Enter' && shown.trim()) open(suggestions[active]?.url ?? shown.trim());
    else if (event.key === 'Escape') {
      if (typed === undefined) onDone();
      edit(undefined);
    }
  };

  return (
    <div className="relative mx-1 flex h-7 min-w-0 flex-1 items-center gap-1 rounded-md border border-transparent bg-hover px-0.5 transition-colors has-[input:focus]:border-accent-text has-[input:focus]:bg-surface has-[input:focus]:ring-2 has-[input:focus]:ring-selected">
      <SiteButton tab={tab} />
      <input
        ref={ref}
        role="combobox"
        aria-label="Address"
        aria-expanded={suggestions.length > 0}
        aria-controls={listId}
        aria-autocomplete="list"
        aria-activedescendant={active < 0 ? undefined : `${listId}-${active}`}
        {...{ autoCapitalize: 'off', autoComplete: 'off', spellCheck: false }}
        placeholder="Enter an address, a port or a search"
        value={shown}
        onChange={(event) => edit(event.target.value)}
        onFocus={(event) => event.target.select()}
        onBlur={() => edit(undefined)}
        onKeyDown={onKeyDown}
        className="h-full w-full min-w-0 flex-1 truncate outline-none"
      />
      {zoom !== 1 && (
        <Button
          variant="ghost"
          size="sm"
          aria-label={`Zoom ${Math.round(zoom * 100)}%, reset`}
          onClick={() => tryTo('reset the zoom', call('tab_set_site', { tabId, zoom: 1 }))}
        >
          {Math.round(zoom * 100)}%
        </Button>
      )}
      {(tab.context !== null || profileName) && (
        <Badge tone={tab.context === null ? 'neutral' : 'accent'} className="mr-0.5 @max-sm:hidden">
          {tab.isPrivate ? 'Private' : tab.context === null ? profileName : 'No logins'}
        </Badge>
      )}
      <div
        id={listId}
        role="listbox"
        aria-label="Suggestions from history"
        hidden={suggestions.length === 0}
        className="floating absolute inset-x-0 top-8 z-20 p-1"
      >
        {suggestions.map(({ url, title }, index) => (
          <button
            key={url}
            type="button"
            role="option"
            id={`${listId}-${index}`}
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => open(url)}
            className={clsx(
              'flex h-7 w-full items-center gap-2 rounded-md px-2 text-left',
              index === active ? 'bg-selected' : 'hover:bg-hover',
            )}
          >
            <History className="size-3.5 text-faint" />
            {title && <span className="max-w-1/2 shrink-0 truncate">{title}</span>}
            <span className="truncate text-accent-text text-sm">{shortUrl(url)}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
