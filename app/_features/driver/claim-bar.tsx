import { Bot, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { call, useItem } from '@/_client/index.ts';
import { Banner, Button, tryTo } from '@/_ui/index.ts';

/** Says who holds a tab, and takes it back. */
export default function ClaimBar({ tabId }: { tabId: string }): ReactNode {
  const claim = useItem('tabClaims', tabId);
  if (!claim) return null;
  const takeBack = (): void => void tryTo('take the tab back', call('browser_use_end', { tabId }));
  return (
    <Banner
      icon={Bot}
      actions={
        <Button size="sm" icon={Hand} onClick={takeBack}>
          Take back
        </Button>
      }
    >
      <span className="font-medium">{claim.holder.name}</span> is using this tab
    </Banner>
  );
}
