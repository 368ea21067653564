import type { Tab } from '@protocol/browser/browser.ts';
import { EyeOff, Globe, History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCollection, useQuery } from '@/_client/index.ts';
import { EmptyState, ListRow, SectionHeader } from '@/_ui/index.ts';
import { shortUrl } from '../labels.tsx';
import { PinnedTabs } from '../library/tab-rows.tsx';
import { navigate } from './actions.ts';

/** What a tab shows before it has an address. */
export function StartPage({ tab, onOpen }: { tab: Tab; onOpen(): void }): ReactNode {
  const { isPrivate, profileId, spaceId } = tab;
  const { data, isLoading } = useQuery('visit_list', isPrivate ? null : { profileId, order: 'best', limit: 8 });
  const pinned = useCollection('tabs', spaceId)?.filter((each) => each.pinned) ?? [];
  const visits = data?.visits ?? [];
  if (isPrivate) {
    const description =
      'It has none of your logins. Its cookies, history and downloads are gone once the last private tab closes.';
    return <EmptyState icon={EyeOff} tone="accent" title="A private tab" description={description} />;
  }
  if (visits.length + pinned.length === 0) {
    const description =
      'This browser runs beside your dev server, so localhost works from anywhere. Type a port, such as 5173.';
    return !isLoading && <EmptyState icon={Globe} title="Open your app" description={description} />;
  }
  const open = (url: string): void => {
    onOpen();
    void navigate(tab, url);
  };
  return (
    <div className="size-full overflow-auto">
      <div data-rows className="mx-auto flex max-w-120 flex-col px-4 py-10">
        {pinned.length > 0 && (
          <div className="mb-4">
            <SectionHeader title="Pinned" />
            <PinnedTabs tabs={pinned} />
          </div>
        )}
        {visits.length > 0 && <SectionHeader title="Often visited" />}
        {visits.map(({ url, title }) => (
          <ListRow
            key={url}
            icon={<History className="size-3.5 text-faint" />}
            detail={title && shortUrl(url)}
            onClick={() => open(url)}
          >
            {title || shortUrl(url)}
          </ListRow>
        ))}
      </div>
    </div>
  );
}
