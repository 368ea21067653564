import type { Touch } from '@protocol/browser/driver.ts';
import clsx from 'clsx';
import { type ReactNode, useEffect, useState } from 'react';
import { useChannel, useItem } from '@/_client/index.ts';
import type { TabSlotProps } from '../browser/index.tsx';

const SHOWN_MS = 1200;
/** The gap between an element and its ring, in screen pixels. */
const MARGIN = 4;

/** Frames a tab that an agent holds, and rings what it is about to touch. */
export default function TouchRing({ tabId, scale }: TabSlotProps): ReactNode {
  const claim = useItem('tabClaims', tabId);
  const [touch, setTouch] = useState<Touch>();
  const [isFading, setFading] = useState(false);
  useChannel('tabTouches', tabId, (update) => {
    setTouch(update.type === 'events' ? update.events.at(-1) : undefined);
    setFading(false);
  });
  useEffect(() => {
    if (!touch || touch.isAsking) return;
    const timer = setTimeout(setFading, SHOWN_MS, true);
    return () => clearTimeout(timer);
  }, [touch]);

  if (!claim) return null;
  return (
    <div aria-hidden className="absolute inset-0 overflow-hidden outline-2 outline-accent/70 -outline-offset-2">
      {touch && (
        <div
          data-touch={touch.isAsking ? 'asking' : 'acting'}
          className={clsx(
            'absolute rounded-md border-2 ring-2 ring-white/80 transition-all duration-150 motion-reduce:transition-none',
            touch.isAsking ? 'border-warning bg-warning/15' : 'border-accent bg-accent/10',
            isFading && 'opacity-0',
          )}
          style={{
            left: touch.box.x * scale - MARGIN,
            top: touch.box.y * scale - MARGIN,
            width: touch.box.width * scale + 2 * MARGIN,
            height: touch.box.height * scale + 2 * MARGIN,
          }}
        />
      )}
    </div>
  );
}
