import { SITE_PERMISSIONS, type SitePermission, type Tab } from '@protocol/browser/browser.ts';
import { Search, SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useQuery } from '@/_client/index.ts';
import { Button, confirm, ErrorState, IconButton, Popover, Switch, toast, tryTo } from '@/_ui/index.ts';
import { hostOf } from '../labels.tsx';

const NAMES: Record<SitePermission, string> = {
  camera: 'Camera',
  microphone: 'Microphone',
  geolocation: 'Location',
  notifications: 'Notifications',
  'clipboard-read': 'Read the clipboard',
  midi: 'MIDI devices',
};

function SiteSettings({ tab: { tabId, url }, onClose }: { tab: Tab; onClose(): void }): ReactNode {
  const { data, error, reload } = useQuery('tab_get_site', { tabId });
  if (error) return <ErrorState message={error} onRetry={reload} />;
  const allowed = data?.allowed ?? [];
  const allow = async (name: SitePermission, isAllowed: boolean): Promise<void> => {
    const next = isAllowed ? [...allowed, name] : allowed.filter((each) => each !== name);
    await tryTo('change that permission', call('tab_set_site', { tabId, origin: data?.origin, allowed: next }));
    reload();
  };
  const clear = async (): Promise<void> => {
    onClose();
    const question = {
      title: `Delete the data of ${hostOf(url)}?`,
      description: 'Its cookies and storage go, so you will be signed out of it.',
    };
    if (!(await confirm({ ...question, confirmLabel: 'Delete', isDanger: true }))) return;
    if (await tryTo('delete the site data', call('tab_clear_site', { tabId }))) toast('Cookies and storage deleted');
  };
  return (
    <div className="flex w-64 flex-col gap-2 p-3">
      <div>
        <p className="truncate font-medium">{hostOf(url)}</p>
        <p className="text-muted text-sm">It may use only what you allow here.</p>
      </div>
      {SITE_PERMISSIONS.map((name) => (
        <Switch
          key={name}
          label={NAMES[name]}
          checked={allowed.includes(name)}
          onChange={(isAllowed) => data && allow(name, isAllowed)}
        />
      ))}
      <Button className="mt-1" onClick={clear}>
        Delete cookies and storage…
      </Button>
    </div>
  );
}

export function SiteButton({ tab }: { tab: Tab }): ReactNode {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  if (!/^https?:/.test(tab.url)) return <Search className="mx-[5px] size-3.5 text-faint" />;
  return (
    <>
      <IconButton icon={SlidersHorizontal} label="Site settings" onClick={(event) => setAnchor(event.currentTarget)} />
      <Popover label="Site settings" anchor={anchor} onClose={() => setAnchor(null)}>
        <SiteSettings tab={tab} onClose={() => setAnchor(null)} />
      </Popover>
    </>
  );
}
