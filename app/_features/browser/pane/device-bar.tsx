import type { ToolInput } from '@api';
import { DEVICES, type DeviceName, NO_EMULATION, type Tab } from '@protocol/browser/browser.ts';
import { Monitor, Moon, RotateCwSquare, Sun, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '@/_client/index.ts';
import { IconButton, SegmentedControl, Select, Toolbar, tryTo } from '@/_ui/index.ts';

const SCREENS = [
  { value: 'none' as const, label: 'Fit the pane' },
  ...Object.entries(DEVICES).map(([name, { label, width, height }]) => ({
    value: name as DeviceName,
    label: `${label} · ${width} × ${height}`,
  })),
];
const SCHEMES = [
  { value: 'system', label: 'Your colour scheme', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
] as const;
const SPEEDS = [
  { value: 'online', label: 'No throttling' },
  { value: 'fast-4g', label: 'Fast 4G' },
  { value: 'slow-4g', label: 'Slow 4G' },
  { value: '3g', label: '3G' },
  { value: 'offline', label: 'Offline' },
] as const;

export function isEmulating({ emulation: { device, colorScheme, network } }: Tab): boolean {
  return device !== null || colorScheme !== 'system' || network !== 'online';
}

export function DeviceBar({ tab: { tabId, emulation }, onClose }: { tab: Tab; onClose(): void }): ReactNode {
  const { device, landscape, colorScheme, network } = emulation;
  const set = (changes: Omit<ToolInput<'tab_emulate'>, 'tabId'>): unknown =>
    tryTo('change the emulation', call('tab_emulate', { tabId, ...changes }));
  const close = (): void => {
    onClose();
    set({ ...NO_EMULATION, device: 'none' });
  };
  return (
    <Toolbar>
      <Select
        aria-label="Device"
        value={device ?? 'none'}
        options={SCREENS}
        onChange={(next) => set({ device: next })}
      />
      <IconButton
        icon={RotateCwSquare}
        label="Landscape"
        isPressed={landscape}
        disabled={!device || !DEVICES[device].system}
        onClick={() => set({ landscape: !landscape })}
      />
      <Select aria-label="Network" value={network} options={SPEEDS} onChange={(next) => set({ network: next })} />
      <SegmentedControl
        label="Colour scheme"
        value={colorScheme}
        options={SCHEMES}
        onChange={(next) => set({ colorScheme: next })}
      />
      <IconButton icon={X} label="Stop emulating" className="ml-auto" onClick={close} />
    </Toolbar>
  );
}
