import type { PickedElement, Tab } from '@protocol/browser/browser.ts';
import { Code, Sparkles, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Button, CopyButton, IconButton, Kbd, tryTo } from '@/_ui/index.ts';
import { pickListeners } from '../slots.ts';
import { openSource } from './actions.ts';

export interface Picker {
  isPicking: boolean;
  /** Whether the page is waiting for the click yet. */
  isReady: boolean;
  picked: PickedElement | undefined;
  toggle(): void;
  clear(): void;
}

export function usePicker({ tabId, url }: Tab): Picker {
  const [isPicking, setPicking] = useState(false);
  const [isReady, setReady] = useState(false);
  const [picked, setPicked] = useState<PickedElement>();
  const [pickedAt, setPickedAt] = useState(url);
  if (pickedAt !== url) {
    setPickedAt(url);
    setPicked(undefined);
  }
  useEffect(() => {
    if (!isPicking) return;
    const life = new AbortController();
    const { signal } = life;
    void tryTo(
      'pick the element',
      call('tab_pick_element', { tabId }, { signal, onProgress: () => setReady(true) }),
    ).then((result) => {
      if (signal.aborted) return;
      setPicked(result?.element);
      setPicking(false);
    });
    return () => life.abort();
  }, [isPicking, tabId]);
  const set = (next: boolean): void => {
    setPicked(undefined);
    setReady(false);
    setPicking(next);
  };
  return { isPicking, isReady, picked, toggle: () => set(!isPicking), clear: () => set(false) };
}

const PLACE =
  'floating absolute inset-x-3 bottom-3 z-10 mx-auto flex w-fit max-w-[calc(100%-1.5rem)] animate-appear items-center gap-2';

/** Says what to do while picking, and then what can be done with the element. */
export function PickBar({ tab: { tabId, projectId }, picker }: { tab: Tab; picker: Picker }): ReactNode {
  const { picked, clear } = picker;
  if (picker.isPicking && picker.isReady) {
    return (
      <p role="status" className={`${PLACE} pointer-events-none px-3 py-1.5 text-muted`}>
        Click an element <Kbd keys="Escape" />
      </p>
    );
  }
  if (!picked) return null;
  const { label, component, source, screenshot, selector } = picked;
  const sendToAgent = (): void => {
    for (const listener of pickListeners) void tryTo('send the element', () => listener(picked, { tabId, projectId }));
    clear();
  };
  return (
    <section aria-label="Picked element" className={`${PLACE} flex-wrap justify-end p-2`}>
      {screenshot && (
        <img
          src={`data:image/png;base64,${screenshot}`}
          alt=""
          className="h-10 w-14 rounded-sm border bg-inset object-contain"
        />
      )}
      <div className="min-w-0 max-w-64 grow">
        <p className="truncate font-mono text-sm">
          {component && <span className="text-accent-text">{component} </span>}
          {label}
        </p>
        <p className="truncate text-faint text-sm">
          {source ? `${source.path}:${source.line}` : 'The page does not tell its source'}
        </p>
      </div>
      <div className="flex items-center gap-1">
        {source && projectId && (
          <IconButton icon={Code} label="Open source" onClick={() => openSource(projectId, source)} />
        )}
        <CopyButton label="Copy its selector" text={selector} />
        {pickListeners.length > 0 && (
          <Button size="sm" icon={Sparkles} onClick={sendToAgent}>
            Send to agent
          </Button>
        )}
        <IconButton icon={X} label="Dismiss" onClick={clear} />
      </div>
    </section>
  );
}
