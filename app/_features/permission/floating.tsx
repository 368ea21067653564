import { ShieldQuestion } from 'lucide-react';
import { lazy, type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { useCollection } from '@/_client/index.ts';
import { StatusItem } from '@/_shell/index.ts';
import { Boundary, formatCount } from '@/_ui/index.ts';
import type { CardProps } from './card.tsx';

const Card = lazy(() => import('./card.tsx'));

interface Floating {
  /** Callers whose requests a pane on screen is drawing itself. */
  shownInline: string[];
  /** Requests that the user put away for now. */
  putAway: string[];
  focusRequest: number;
}

const useFloating = create<Floating>(() => ({ shownInline: [], putAway: [], focusRequest: 0 }));

/** Who asks and exactly what, with the answers. */
export function PermissionCard(props: CardProps): ReactNode {
  return (
    <Boundary isQuiet>
      <Card key={props.request.requestId} {...props} />
    </Boundary>
  );
}

/** While `isShown`, this caller's requests get no floating card: the calling pane draws them. */
export function useShownInline(callerId: string, isShown: boolean): void {
  useEffect(() => {
    if (!isShown) return;
    useFloating.setState(({ shownInline }) => ({ shownInline: [...shownInline, callerId] }));
    return () =>
      useFloating.setState(({ shownInline }) => ({
        shownInline: shownInline.toSpliced(shownInline.indexOf(callerId), 1),
      }));
  }, [callerId, isShown]);
}

export function reviewRequests(): void {
  useFloating.setState(({ focusRequest }) => ({ putAway: [], focusRequest: focusRequest + 1 }));
}

/** The oldest waiting request, in the corner farthest from the page that it may be about. It takes the keyboard only when the user asks for it. */
export function FloatingRequests(): ReactNode {
  const { shownInline, putAway, focusRequest } = useFloating();
  const waiting = useCollection('permissionRequests')?.filter(
    ({ requestId, caller }) => !shownInline.includes(caller.id) && !putAway.includes(requestId),
  );
  const request = waiting?.[0];
  useEffect(() => {
    if (!request && focusRequest) useFloating.setState({ focusRequest: 0 });
  }, [request, focusRequest]);
  if (!request) return null;
  return (
    <aside
      aria-label="Waiting requests"
      aria-live="polite"
      className="fixed bottom-9 left-15 z-30 w-120 max-w-[calc(100vw-72px)]"
    >
      <PermissionCard
        request={request}
        more={waiting.length - 1}
        focusRequest={focusRequest}
        onPutAway={() => useFloating.setState({ putAway: waiting.map(({ requestId }) => requestId), focusRequest: 0 })}
        className="floating max-h-[calc(100dvh-96px)] animate-appear"
      />
    </aside>
  );
}

export function WaitingItem(): ReactNode {
  const count = useCollection('permissionRequests')?.length;
  if (!count) return null;
  return (
    <StatusItem
      icon={ShieldQuestion}
      tone="warning"
      tooltip="Review what agents are asking for"
      onClick={reviewRequests}
    >
      {formatCount(count, 'request')}
    </StatusItem>
  );
}
