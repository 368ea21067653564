import { Unplug } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useConnection } from '@/_client/index.ts';
import { Banner, Dot, Spinner } from '@/_ui/index.ts';
import { StatusItem } from '../status-item.tsx';

/** A blip shorter than this shows only in the status bar. */
const BANNER_DELAY_MS = 1500;

export function ConnectionStatus(): ReactNode {
  const { status } = useConnection();
  if (status === 'connected') {
    return (
      <StatusItem role="status" tooltip={`Connected to ${location.host}`} className="shrink-0 gap-1.5">
        <Dot tone="success" />
        Connected
      </StatusItem>
    );
  }
  const isLost = status === 'reconnecting';
  return (
    <StatusItem role="status" icon={Spinner} tone={isLost ? 'warning' : 'neutral'} className="shrink-0">
      {isLost ? 'Reconnecting…' : 'Connecting…'}
    </StatusItem>
  );
}

export function ConnectionBanner(): ReactNode {
  const isDown = useConnection(({ status }) => status !== 'connected');
  const [isShown, setShown] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setShown(isDown), isDown ? BANNER_DELAY_MS : 0);
    return () => clearTimeout(timer);
  }, [isDown]);
  if (!isShown) return null;
  // It floats, so that editors and terminals keep their size.
  return (
    <div className="floating pointer-events-none absolute inset-x-0 bottom-9 z-30 mx-auto w-fit max-w-[90%] animate-appear overflow-hidden">
      <Banner tone="warning" icon={Unplug} className="border-b-0 pr-3">
        <span className="font-medium">No connection to Berth.</span> What you see may be out of date. Check that the
        server and any tunnel are running; this page reconnects by itself.
      </Banner>
    </div>
  );
}
