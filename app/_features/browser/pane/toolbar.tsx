import type { Tab } from '@protocol/browser/browser.ts';
import {
  ArrowLeft,
  ArrowRight,
  Ellipsis,
  MonitorSmartphone,
  RotateCw,
  SquareDashedMousePointer,
  SquareTerminal,
  X,
} from 'lucide-react';
import type { ReactNode, RefObject } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { commandEntry, useShortcut } from '@/_shell/index.ts';
import { formatCount, IconButton, Menu, type MenuEntry, Toolbar } from '@/_ui/index.ts';
import type { Part } from '../commands.ts';
import type { DrawerName } from '../drawers/drawer.tsx';
import { newTab, pinEntry } from '../open.ts';
import { go } from './actions.ts';
import { AddressBar } from './address-bar.tsx';
import { DownloadsButton } from './downloads.tsx';

interface ToolbarProps {
  tab: Tab;
  address: RefObject<HTMLInputElement | null>;
  drawer: DrawerName | undefined;
  showsDevices: boolean;
  isPicking: boolean;
  show(part: Part): void;
  /** The address bar has no more use for the keyboard. */
  onDone(): void;
}

export function BrowserToolbar({
  tab,
  address,
  drawer,
  showsDevices,
  isPicking,
  show,
  onDone,
}: ToolbarProps): ReactNode {
  const profiles = useCollection('profiles') ?? [];
  const isLoading = tab.progress !== null && !tab.failure;
  const entries = (...ids: string[]): MenuEntry[] => ids.map((id) => commandEntry(`browser.${id}`));
  const spaceProfile = profiles.find(({ spaceIds }) => spaceIds.includes(tab.spaceId)) ?? profiles[0];
  const menu = (): MenuEntry[] => [
    ...entries('newTab', 'newPrivateTab'),
    profiles.length > 1 && {
      label: 'Open in profile',
      items: profiles.map(({ profileId, name }) => ({ label: name, run: () => newTab({ url: tab.url, profileId }) })),
    },
    profiles.length > 1 && {
      label: 'Profile for new tabs here',
      items: profiles.map(({ profileId, name }) => ({
        ...{ label: name, checked: profileId === spaceProfile?.profileId },
        run: () => call('profile_use', { profileId, spaceId: tab.spaceId }),
      })),
    },
    'separator',
    pinEntry(tab),
    ...entries('history', 'find', 'zoomIn', 'zoomOut', 'hard-reload'),
    'separator',
    ...entries('console', 'network', 'devices', 'pick', 'record', 'devtools'),
  ];
  const { errorCount } = tab;
  const keys = {
    back: useShortcut('browser.back'),
    forward: useShortcut('browser.forward'),
    reload: useShortcut('browser.reload'),
  };
  return (
    <Toolbar>
      <IconButton
        icon={ArrowLeft}
        label="Back"
        keys={keys.back}
        disabled={!tab.canGoBack}
        onClick={() => go(tab, 'back')}
      />
      <IconButton
        icon={ArrowRight}
        label="Forward"
        keys={keys.forward}
        disabled={!tab.canGoForward}
        onClick={() => go(tab, 'forward')}
      />
      <IconButton
        {...(isLoading ? { icon: X, label: 'Stop loading' } : { icon: RotateCw, label: 'Reload', keys: keys.reload })}
        onClick={({ shiftKey }) => go(tab, isLoading ? 'stop' : shiftKey ? 'hard-reload' : 'reload')}
      />
      <AddressBar
        tab={tab}
        ref={address}
        onDone={onDone}
        profileName={
          profiles.length > 1 ? profiles.find(({ profileId }) => profileId === tab.profileId)?.name : undefined
        }
      />
      <DownloadsButton tab={tab} />
      <IconButton
        icon={SquareDashedMousePointer}
        label="Pick an element"
        keys={useShortcut('browser.pick')}
        isPressed={isPicking}
        className="@max-sm:hidden"
        onClick={() => show('pick')}
      />
      <IconButton
        icon={MonitorSmartphone}
        label="Devices and throttling"
        isPressed={showsDevices}
        className="@max-md:hidden"
        onClick={() => show('devices')}
      />
      <span className="relative flex">
        <IconButton
          icon={SquareTerminal}
          label={errorCount > 0 ? `Console, ${formatCount(errorCount, 'error')}` : 'Console'}
          keys={useShortcut('browser.console')}
          isPressed={drawer !== undefined}
          onClick={() => show(drawer ?? 'console')}
        />
        {errorCount > 0 && (
          <span
            aria-hidden
            className="pointer-events-none absolute -top-0.5 -right-1 min-w-3.5 rounded-full bg-danger-fill px-1 text-center font-semibold text-[9px] text-on-accent leading-3.5"
          >
            {errorCount > 99 ? '99+' : errorCount}
          </span>
        )}
      </span>
      <Menu items={menu} align="end">
        <IconButton icon={Ellipsis} label="Browser menu" />
      </Menu>
    </Toolbar>
  );
}
