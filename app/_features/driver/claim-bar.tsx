import { Bot, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, useItem } from '@/_client/index.ts';
import { Banner, Button, tryTo } from '@/_ui/index.ts';
import type { TabSlotProps } from '../browser/index.tsx';

/** Says who holds a tab, and takes it back. */
export default function ClaimBar({ tabId }: TabSlotProps): ReactNode {
  const claim = useItem('tabClaims', tabId);
  if (!claim) return null;
  const takeBack = (): void => void tryTo('take the tab back', call('browser_use_end', { tabId }));
  return (
    <Banner icon={Bot}>
      {/* The button stays on the left: permission cards are drawn over the right. */}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <span>
          <span className="font-medium">{claim.holder.name}</span> is using this tab
        </span>
        <Button size="sm" icon={Hand} onClick={takeBack}>
          Take back
        </Button>
      </div>
    </Banner>
  );
}
