import type { Download, Tab } from '@protocol/browser/browser.ts';
import { Download as DownloadIcon, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { call, useCollection } from '@/_client/index.ts';
import {
  Banner,
  Button,
  FileIcon,
  formatBytes,
  IconButton,
  Popover,
  Progress,
  prompt,
  toast,
  tryTo,
} from '@/_ui/index.ts';

async function saveToProject({ downloadId, name }: Download, projectId: string): Promise<void> {
  const path = await prompt({
    title: 'Save in the project',
    label: 'Path in the project',
    initialValue: name,
    confirmLabel: 'Save',
  });
  const saved = path && (await tryTo('save the download', call('download_save', { downloadId, projectId, path })));
  if (saved) toast(`Saved ${saved.path}`, { tone: 'success' });
}

async function saveToMachine({ downloadId, name }: Download): Promise<void> {
  const shared = await tryTo('save the download', call('download_share', { downloadId }));
  if (shared) Object.assign(document.createElement('a'), { href: shared.url, download: name }).click();
}

function statusOf({ state, receivedBytes, totalBytes }: Download): string {
  if (state === 'cancelled') return 'Did not finish';
  return formatBytes(receivedBytes) + (state === 'running' && totalBytes ? ` of ${formatBytes(totalBytes)}` : '');
}

function Actions({ download, projectId }: { download: Download; projectId: string | null }): ReactNode {
  const { state, name, receivedBytes, totalBytes } = download;
  if (state === 'cancelled') return null;
  if (state === 'running')
    return (
      <Progress
        label={`Downloading ${name}`}
        value={totalBytes ? receivedBytes / totalBytes : undefined}
        className="my-2.5 w-full min-w-24"
      />
    );
  return (
    <>
      {projectId && (
        <Button size="sm" onClick={() => saveToProject(download, projectId)}>
          Save to project…
        </Button>
      )}
      <Button size="sm" onClick={() => saveToMachine(download)}>
        Save locally
      </Button>
    </>
  );
}

const useDismissed = create<Record<string, boolean>>(() => ({}));

/** The tab's latest download, until it is dismissed. */
export function DownloadBanner({ tab }: { tab: Tab }): ReactNode {
  const dismissed = useDismissed();
  const download = useCollection('downloads')?.findLast(({ tabId }) => tabId === tab.tabId);
  if (!download || dismissed[download.downloadId]) return null;
  return (
    <Banner
      tone="neutral"
      icon={DownloadIcon}
      actions={<Actions download={download} projectId={tab.projectId} />}
      onDismiss={() => useDismissed.setState({ [download.downloadId]: true })}
    >
      {download.name} <span className="text-faint text-sm">{statusOf(download)}</span>
    </Banner>
  );
}

export function DownloadsButton({ tab }: { tab: Tab }): ReactNode {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const downloads = useCollection('downloads') ?? [];
  if (downloads.length === 0 && !anchor) return null;
  return (
    <>
      <IconButton icon={DownloadIcon} label="Downloads" onClick={(event) => setAnchor(event.currentTarget)} />
      <Popover label="Downloads" anchor={anchor} align="end" onClose={() => setAnchor(null)} className="w-88 divide-y">
        {downloads.toReversed().map((download) => (
          <div key={download.downloadId} className="flex flex-col gap-1.5 p-3">
            <div className="flex items-center gap-2">
              <FileIcon path={download.name} />
              <span className="truncate font-medium">{download.name}</span>
              <span className="mr-auto shrink-0 text-faint text-sm">{statusOf(download)}</span>
              <IconButton
                icon={X}
                label={`${download.state === 'running' ? 'Cancel' : 'Remove'} ${download.name}`}
                onClick={() =>
                  tryTo('remove the download', call('download_remove', { downloadId: download.downloadId }))
                }
              />
            </div>
            <div className="flex gap-1.5">
              <Actions download={download} projectId={tab.projectId} />
            </div>
          </div>
        ))}
        <p className="px-3 py-2 text-faint text-sm">Downloads that you do not save are deleted when Berth stops.</p>
      </Popover>
    </>
  );
}
