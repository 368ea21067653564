import { DEFAULT_PROFILE } from '@protocol/browser/browser.ts';
import { History, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useCollection, useQuery } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import {
  Button,
  choose,
  EmptyState,
  ErrorState,
  formatRelativeTime,
  IconButton,
  ListRow,
  Loading,
  SearchInput,
  Select,
  Toolbar,
  tryTo,
  VirtualList,
} from '@/_ui/index.ts';
import { shortUrl } from '../labels.tsx';
import { newTab } from '../open.ts';

export default function HistoryPane({ pane, isVisible }: PaneProps): ReactNode {
  const profiles = useCollection('profiles') ?? [];
  const [chosenId, setChosenId] = useState<string>();
  const [query, setQuery] = useState('');
  const profileId =
    chosenId ?? profiles.find(({ spaceIds }) => spaceIds.includes(pane.spaceId))?.profileId ?? DEFAULT_PROFILE;
  const { data, error, reload } = useQuery('visit_list', isVisible ? { profileId, query, limit: 1000 } : null);
  const clear = (which: { url?: string; lastMinutes?: number }): unknown =>
    tryTo('clear the history', call('visit_clear', { profileId, ...which }).then(reload));
  const askToClear = async (): Promise<void> => {
    const choices = [
      { value: { lastMinutes: 60 }, label: 'Last hour' },
      { value: { lastMinutes: 24 * 60 }, label: 'Last day' },
      { value: {}, label: 'Everything', variant: 'danger' as const },
    ];
    const which = await choose<{ lastMinutes?: number }>({
      title: 'Clear browsing history',
      description: 'Cookies and logins stay.',
      choices,
    });
    if (which) clear(which);
  };
  return (
    <div className="flex size-full flex-col">
      <Toolbar>
        <SearchInput data-autofocus label="Search history" value={query} onChange={setQuery} className="mr-auto w-64" />
        {profiles.length > 1 && (
          <Select
            aria-label="Profile"
            value={profileId}
            options={profiles.map(({ profileId: value, name }) => ({ value, label: name }))}
            onChange={setChosenId}
          />
        )}
        <Button size="sm" variant="ghost" onClick={askToClear}>
          Clear…
        </Button>
      </Toolbar>
      {error && <ErrorState title="Could not read the history" message={error} onRetry={reload} />}
      {!error && !data && <Loading />}
      {data?.visits.length === 0 && (
        <EmptyState
          icon={History}
          title={query ? 'No page matches' : 'No history yet'}
          description={!query && 'Pages that you visit appear here. Private tabs add none.'}
        />
      )}
      {data && data.visits.length > 0 && (
        <VirtualList data-rows items={data.visits} getKey={({ url }) => url} className="py-1">
          {({ url, title, visitedAt }) => (
            <ListRow
              detail={title && shortUrl(url)}
              trailing={formatRelativeTime(visitedAt)}
              actions={
                <IconButton icon={X} size="xs" label={`Remove ${title || url}`} onClick={() => clear({ url })} />
              }
              onClick={() => tryTo('open the page', newTab({ url, profileId }))}
            >
              {title || shortUrl(url)}
            </ListRow>
          )}
        </VirtualList>
      )}
    </div>
  );
}
