import { Scale } from 'lucide-react';
import { lazy } from 'react';
import { useChannel } from '@/_client/index.ts';
import type { Feature } from '@/_shell/index.ts';
import { toast } from '@/_ui/index.ts';

function Notices(): null {
  useChannel('policyNotices', undefined, (update) => {
    if (update.type === 'reset') return;
    for (const { action, message } of update.events)
      toast('Model policy', { tone: action === 'redact' ? 'neutral' : 'warning', description: message });
  });
  return null;
}

export const feature: Feature = {
  overlays: [Notices],
  settingsPages: [
    {
      id: 'policies',
      title: 'Model policies',
      icon: Scale,
      order: 56,
      keywords: 'redact secrets personal data budget rate limit hours local usage',
      component: lazy(() => import('./policies.tsx')),
    },
  ],
};
