import type { Tab } from '@protocol/browser/browser.ts';
import { Ban, Bug, X } from 'lucide-react';
import { type PointerEvent, type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Checkbox, IconButton, SearchInput, SegmentedControl, Toolbar, tryTo } from '@/_ui/index.ts';
import { ConsoleLog } from './console.tsx';
import { NetworkLog } from './network.tsx';

const DRAWERS = [
  { value: 'console', label: 'Console' },
  { value: 'network', label: 'Network' },
] as const;
export type DrawerName = (typeof DRAWERS)[number]['value'];

const MIN_HEIGHT_PX = 96;
const MAX_HEIGHT_PX = 1200;

export interface LogProps {
  tab: Tab;
  /** In lower case. */
  filter: string;
  onlyErrors: boolean;
}

export default function Drawer({
  tab,
  name,
  onChange,
}: {
  tab: Tab;
  name: DrawerName;
  onChange(name: DrawerName | undefined): void;
}): ReactNode {
  const { tabId } = tab;
  const [height, setHeight] = useState(240);
  const [filter, setFilter] = useState('');
  const [onlyErrors, setOnlyErrors] = useState(false);
  const resize = (next: number): void => setHeight(Math.round(Math.max(MIN_HEIGHT_PX, Math.min(MAX_HEIGHT_PX, next))));
  const drag = ({ currentTarget, pointerId, clientY }: PointerEvent): void => {
    const bottom = currentTarget.parentElement?.getBoundingClientRect().bottom;
    if (bottom && currentTarget.hasPointerCapture(pointerId)) resize(bottom - clientY);
  };
  const Log = name === 'console' ? ConsoleLog : NetworkLog;
  return (
    <section aria-label="Page logs" style={{ height }} className="relative flex max-h-3/4 shrink-0 flex-col border-t">
      <hr
        aria-label="Drawer height"
        {...{ tabIndex: 0, 'aria-valuenow': height, 'aria-valuemin': MIN_HEIGHT_PX, 'aria-valuemax': MAX_HEIGHT_PX }}
        className="absolute inset-x-0 -top-0.5 z-10 h-1 cursor-row-resize touch-none border-0 hover:bg-accent-text"
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={drag}
        onKeyDown={({ key }) => resize(height + ({ ArrowUp: 24, ArrowDown: -24 }[key] ?? 0))}
      />
      <Toolbar>
        <SegmentedControl label="Log" value={name} options={DRAWERS} onChange={onChange} />
        <SearchInput
          label="Filter the log"
          placeholder="Filter"
          value={filter}
          onChange={setFilter}
          className="mx-1 max-w-64 flex-1"
        />
        <Checkbox
          label="Errors"
          checked={onlyErrors}
          onChange={setOnlyErrors}
          className="mr-auto text-muted text-sm @max-sm:hidden"
        />
        <IconButton
          icon={Ban}
          label="Clear the log"
          onClick={() => tryTo('clear the log', call('tab_clear_log', { tabId, log: name }))}
        />
        <IconButton
          icon={Bug}
          label="Open DevTools"
          onClick={() => tryTo('open DevTools', call('tab_show_devtools', { tabId }))}
        />
        <IconButton icon={X} label="Close the drawer" onClick={() => onChange(undefined)} />
      </Toolbar>
      <Log tab={tab} filter={filter.toLowerCase()} onlyErrors={onlyErrors} />
    </section>
  );
}
