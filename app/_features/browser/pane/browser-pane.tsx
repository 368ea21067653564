import { BLANK_URL, type Tab } from '@protocol/browser/browser.ts';
import { Globe } from 'lucide-react';
import { lazy, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { call, useItem } from '@/_client/index.ts';
import { GonePane, type PaneProps } from '@/_shell/index.ts';
import { Boundary, Loading, Progress, tryTo } from '@/_ui/index.ts';
import type { Part } from '../commands.ts';
import type { DrawerName } from '../drawers/drawer.tsx';
import { slots, type TabSlotProps } from '../slots.ts';
import { Surface, type SurfaceHandle } from '../surface/surface.tsx';
import { Banners } from './banners.tsx';
import { DeviceBar, isEmulating } from './device-bar.tsx';
import { FailurePage } from './failure-page.tsx';
import { type Found, PageFindBar } from './find-bar.tsx';
import { PickBar, usePicker } from './picker.tsx';
import { hasPrompt, Prompts } from './prompts.tsx';
import { StartPage } from './start-page.tsx';
import { BrowserToolbar } from './toolbar.tsx';

const Drawer = lazy(() => import('../drawers/drawer.tsx'));

/** A pane that mounts again is given its last request again, and must not repeat it. */
const obeyed = new WeakSet<object>();

function Slot({ name, ...props }: TabSlotProps & { name: keyof typeof slots }): ReactNode {
  return slots[name].map((Component, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: slots are filled once, at start
    <Boundary key={index} isQuiet>
      <Component {...props} />
    </Boundary>
  ));
}

function OpenTab({ tab, isVisible, isActive, reveal, focusRequest }: PaneProps & { tab: Tab }): ReactNode {
  const { tabId } = tab;
  const surface = useRef<SurfaceHandle>(null);
  const address = useRef<HTMLInputElement>(null);
  const [drawer, setDrawer] = useState<DrawerName>();
  const [findRequest, setFindRequest] = useState(0);
  const [found, setFound] = useState<Found>();
  const [wantsDevices, setWantsDevices] = useState(false);
  const picker = usePicker(tab);
  // A popup is blank too while its opener writes into it.
  const isBlank = tab.url === BLANK_URL && !tab.openerId;
  const isCovered = isBlank || tab.failure !== null || hasPrompt(tab);

  // The page takes the keyboard as soon as nothing covers it.
  const [isFocusOwed, setFocusOwed] = useState(false);
  useEffect(() => {
    if (!isFocusOwed || isCovered) return;
    if (isActive) surface.current?.focus();
    setFocusOwed(false);
  }, [isFocusOwed, isCovered, isActive]);
  const focusPage = (): void => (isCovered ? setFocusOwed(true) : surface.current?.focus());

  const show = (part: Part): void => {
    if (part === 'address') address.current?.select();
    else if (part === 'find') setFindRequest(findRequest + 1);
    else if (part === 'devices') setWantsDevices(!wantsDevices);
    else if (part === 'pick') picker.toggle();
    else if (part !== 'record') setDrawer(drawer === part ? undefined : part);
    else if (tab.recordedSteps === null) void tryTo('start recording', call('tab_start_recording', { tabId }));
  };
  const onReveal = useEffectEvent(show);
  const onFocusRequest = useEffectEvent(() => (isBlank ? address.current?.select() : focusPage()));
  useEffect(() => {
    if (!reveal?.part || obeyed.has(reveal)) return;
    obeyed.add(reveal);
    onReveal(reveal.part as Part);
  }, [reveal]);
  useEffect(() => {
    if (focusRequest) onFocusRequest();
  }, [focusRequest]);

  const showsDevices = wantsDevices || isEmulating(tab);
  return (
    <div
      className="@container flex size-full flex-col"
      onKeyDownCapture={({ key }) => key === 'Escape' && picker.clear()}
    >
      <div className="relative">
        <BrowserToolbar
          {...{ tab, address, drawer, showsDevices, show }}
          isPicking={picker.isPicking}
          onDone={focusPage}
        />
        {tab.progress !== null && !tab.failure && (
          <Progress label="Loading the page" value={tab.progress} className="absolute inset-x-0 bottom-0" />
        )}
      </div>
      <Slot name="bar" tabId={tabId} scale={1} />
      {showsDevices && <DeviceBar tab={tab} onClose={() => setWantsDevices(false)} />}
      <Banners tab={tab} />
      <div className="relative min-h-0 flex-1">
        <Surface
          ref={surface}
          {...{ tabId, tab, isVisible, isCovered }}
          isPicking={picker.isPicking}
          onFound={setFound}
        >
          {(scale) => <Slot name="overlay" tabId={tabId} scale={scale} />}
        </Surface>
        {(tab.failure || isBlank) && (
          <div className="absolute inset-0 bg-surface">
            {tab.failure ? <FailurePage tab={tab} failure={tab.failure} /> : <StartPage tab={tab} onOpen={focusPage} />}
          </div>
        )}
        {findRequest > 0 && (
          <PageFindBar
            {...{ found, request: findRequest }}
            onFind={(text, step) => surface.current?.send({ type: 'find', text, step })}
            onClose={() => {
              setFindRequest(0);
              focusPage();
            }}
          />
        )}
        <PickBar tab={tab} picker={picker} />
        <Prompts tab={tab} takesFocus={isActive} onAnswered={() => setFocusOwed(true)} />
      </div>
      {drawer && (
        <Boundary isQuiet>
          <Drawer tab={tab} name={drawer} onChange={setDrawer} />
        </Boundary>
      )}
    </div>
  );
}

export default function BrowserPane(props: PaneProps): ReactNode {
  const { key, spaceId, paneId } = props.pane;
  const tab = useItem('tabs', key, spaceId);
  if (tab) return <OpenTab {...props} tab={tab} />;
  if (tab === undefined) return <Loading />;
  return <GonePane paneId={paneId} icon={Globe} title="This page has been closed" />;
}
