import type { PermissionRequest } from '@protocol/access/permissions.ts';
import type { ReactNode } from 'react';
import { PermissionCard, useShownInline } from '../permission/index.ts';

/** A request where it arose. While that is on screen, it has no floating card. */
export function InlineRequest({ request, isVisible }: { request: PermissionRequest; isVisible: boolean }): ReactNode {
  useShownInline(request.caller.id, isVisible);
  return (
    <div className="shrink-0 overflow-hidden rounded-lg border border-warning/50">
      <PermissionCard request={request} />
    </div>
  );
}
