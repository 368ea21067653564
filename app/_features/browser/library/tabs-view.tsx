import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCollection } from '@/_client/index.ts';
import { runCommand, useSpace } from '@/_shell/index.ts';
import { Button, EmptyState, Loading, SectionHeader } from '@/_ui/index.ts';
import { foldersOf, PinnedTabs, TabRow } from './tab-rows.tsx';

export default function TabsView(): ReactNode {
  const tabs = useCollection('tabs', useSpace()?.spaceId)?.toSorted((a, b) => a.createdAt - b.createdAt);
  if (!tabs) return <Loading />;
  if (tabs.length === 0) {
    return (
      <EmptyState
        icon={Globe}
        title="No browser tabs"
        description="Pin the pages that you return to, and they wait here."
      >
        <Button variant="primary" onClick={() => runCommand('browser.newTab')}>
          New browser tab
        </Button>
      </EmptyState>
    );
  }
  const pinned = tabs.filter((tab) => tab.pinned);
  const folders = foldersOf(pinned);
  return (
    <div data-rows className="min-h-0 flex-1 overflow-auto pb-2">
      {pinned.length > 0 && (
        <div className="mb-2">
          <SectionHeader title="Pinned" />
          <PinnedTabs tabs={pinned} />
        </div>
      )}
      {pinned.length > 0 && pinned.length < tabs.length && <SectionHeader title="Open" />}
      {tabs.map((tab) => !tab.pinned && <TabRow key={tab.tabId} tab={tab} folders={folders} />)}
    </div>
  );
}
