import { MAX_RECORDED_STEPS, type Tab } from '@protocol/browser/browser.ts';
import { AppWindow, CircleDot } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { attempt, call, useQuery } from '@/_client/index.ts';
import {
  Banner,
  Button,
  confirm,
  copyText,
  Dialog,
  formatCount,
  prompt,
  SegmentedControl,
  toast,
  tryTo,
} from '@/_ui/index.ts';
import { shortUrl } from '../labels.tsx';
import { newTab } from '../open.ts';
import { go, openSource } from './actions.ts';
import { DownloadBanner } from './downloads.tsx';

const FORMATS = [
  { value: 'playwright', label: 'Playwright', path: 'tests/recorded.spec.mjs' },
  { value: 'puppeteer', label: 'Puppeteer', path: 'tests/recorded.test.mjs' },
] as const;

function ExportDialog({ tab: { tabId, projectId }, onClose }: { tab: Tab; onClose(): void }): ReactNode {
  const [format, setFormat] = useState<(typeof FORMATS)[number]['value']>('playwright');
  const { data, error } = useQuery('tab_export_recording', { tabId, format });
  const text = data?.code ?? '';
  const save = async (projectId: string): Promise<void> => {
    const initialValue = FORMATS.find(({ value }) => value === format)?.path;
    const path = await prompt({
      title: 'Save the test',
      label: 'Path in the project',
      initialValue,
      confirmLabel: 'Save',
    });
    if (!path) return;
    const isTaken = (await attempt('workspace_read_file', { projectId, path })).ok;
    if (isTaken && !(await confirm({ title: `Replace ${path}?`, confirmLabel: 'Replace', isDanger: true }))) return;
    if (!(await tryTo('save the test', call('workspace_write_file', { projectId, path, text })))) return;
    onClose();
    await openSource(projectId, { path, line: 1, column: 1 });
  };
  const footer = (
    <>
      <Button disabled={!data} onClick={async () => (await copyText(text)) && toast('Copied the test')}>
        Copy
      </Button>
      {projectId && (
        <Button variant="primary" disabled={!data} onClick={() => save(projectId)}>
          Save to project…
        </Button>
      )}
    </>
  );
  return (
    <Dialog title="Recorded test" size="lg" onClose={onClose} footer={footer}>
      <SegmentedControl
        label="Test runner"
        value={format}
        options={FORMATS}
        onChange={setFormat}
        className="self-start"
      />
      <textarea
        readOnly
        aria-label="Test code"
        value={error ?? text}
        wrap="off"
        className="h-80 w-full resize-none rounded-md border bg-inset p-3 font-mono text-sm leading-5"
      />
    </Dialog>
  );
}

/** Strips under the toolbar, for what has happened in the tab. */
export function Banners({ tab }: { tab: Tab }): ReactNode {
  const { tabId, blockedPopup: url, recordedSteps } = tab;
  const [isExporting, setExporting] = useState(false);
  const dismissPopup = (): unknown => tryTo('dismiss that', call('tab_dismiss_popup', { tabId }));
  const openPopup = (url: string): unknown => tryTo('open the popup', newTab({ url, like: tabId }).then(dismissPopup));
  return (
    <>
      {tab.isHung && (
        <Banner
          tone="warning"
          actions={
            <Button size="sm" onClick={() => go(tab, 'end-script')}>
              End its script
            </Button>
          }
        >
          This page is not responding.
        </Banner>
      )}
      {url !== null && (
        <Banner
          tone="neutral"
          icon={AppWindow}
          onDismiss={dismissPopup}
          actions={
            /^https?:/.test(url) && (
              <Button size="sm" onClick={() => openPopup(url)}>
                Open it
              </Button>
            )
          }
        >
          <span className="line-clamp-1">Blocked a popup: {shortUrl(url)}</span>
        </Banner>
      )}
      {recordedSteps !== null && (
        <Banner
          icon={CircleDot}
          actions={
            <Button size="sm" onClick={() => setExporting(true)}>
              Stop and export
            </Button>
          }
        >
          {recordedSteps < MAX_RECORDED_STEPS ? 'Recording' : 'The recording is full'}:{' '}
          {formatCount(recordedSteps, 'step')}
        </Banner>
      )}
      <DownloadBanner tab={tab} />
      {isExporting && <ExportDialog tab={tab} onClose={() => setExporting(false)} />}
    </>
  );
}
