import type { Tab } from '@protocol/browser/browser.ts';
import { Ellipsis, FolderPlus, X } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { useActivePane } from '@/_shell/index.ts';
import { FileIcon, IconButton, ListRow, Menu, type MenuEntry, prompt, showMenu, tryTo } from '@/_ui/index.ts';
import { Favicon, hostOf, nameOf } from '../labels.tsx';
import { pinEntry, showTab } from '../open.ts';

export function foldersOf(tabs: Tab[]): string[] {
  return [...new Set(tabs.flatMap(({ folder }) => folder ?? []))].sort((a, b) => a.localeCompare(b));
}

function moveTo(tabs: Tab[], folder: string | undefined): Promise<unknown> {
  return Promise.all(tabs.map(({ tabId }) => call('tab_pin', { tabId, folder })));
}

async function moveToNamed(tabs: Tab[], title: string, initialValue?: string): Promise<void> {
  const folder = await prompt({ title, label: 'Folder name', initialValue });
  if (folder) await moveTo(tabs, folder);
}

export function TabRow({ tab, folders, depth }: { tab: Tab; folders: string[]; depth?: number }): ReactNode {
  const { tabId } = tab;
  const name = nameOf(tab);
  const menu: MenuEntry[] = [
    pinEntry(tab),
    tab.context === null && {
      label: 'Move to folder',
      items: [
        ...folders.map((folder) => ({
          label: folder,
          checked: folder === tab.folder,
          run: () => moveTo([tab], folder),
        })),
        tab.folder !== null && { label: 'No folder', run: () => moveTo([tab], undefined) },
        'separator',
        { label: 'New folder…', icon: FolderPlus, run: () => moveToNamed([tab], 'New folder') },
      ],
    },
    'separator',
    { label: 'Close tab', icon: X, run: () => call('tab_close', { tabId }) },
  ];
  return (
    <ListRow
      icon={<Favicon tab={tab} />}
      depth={depth}
      detail={tab.title && hostOf(tab.url)}
      isSelected={useActivePane()?.key === tabId}
      actions={
        <Menu items={menu} align="end">
          <IconButton icon={Ellipsis} size="xs" label={`Actions for ${name}`} />
        </Menu>
      }
      onContextMenu={(event) => showMenu(event, menu)}
      onClick={() =>
        tryTo<unknown>('show the tab', tab.context === null ? showTab(tabId) : call('tab_show', { tabId }))
      }
    >
      {name}
    </ListRow>
  );
}

/** Pinned tabs, in their folders. */
export function PinnedTabs({ tabs }: { tabs: Tab[] }): ReactNode {
  const [folded, setFolded] = useState<string[]>([]);
  const folders = foldersOf(tabs);
  const within = (folder: string | null): Tab[] => tabs.filter((tab) => tab.folder === folder);
  const rows = (folder: string | null): ReactNode =>
    within(folder).map((tab) => <TabRow key={tab.tabId} tab={tab} folders={folders} depth={folder ? 1 : 0} />);
  return (
    <>
      {folders.map((folder) => {
        const isOpen = !folded.includes(folder);
        const menu = [
          { label: 'Rename…', run: () => moveToNamed(within(folder), 'Rename folder', folder) },
          { label: 'Remove folder, keep its tabs', run: () => moveTo(within(folder), undefined) },
        ];
        return (
          <Fragment key={folder}>
            <ListRow
              icon={<FileIcon path={folder} isFolder isOpen={isOpen} />}
              trailing={!isOpen && within(folder).length}
              actions={
                <Menu items={menu} align="end">
                  <IconButton icon={Ellipsis} size="xs" label={`Actions for ${folder}`} />
                </Menu>
              }
              onContextMenu={(event) => showMenu(event, menu)}
              onClick={() => setFolded(isOpen ? [...folded, folder] : folded.filter((each) => each !== folder))}
            >
              {folder}
            </ListRow>
            {isOpen && rows(folder)}
          </Fragment>
        );
      })}
      {rows(null)}
    </>
  );
}
