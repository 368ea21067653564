import { type ReactNode, type RefObject, useEffect } from 'react';
import type { PaneProps } from '../contributions.ts';
import { useShell } from '../state/store.ts';

/** What has been asked of a pane or view. The keyboard is offered only while it can be taken. */
export function useRequests(id: string, isVisible: boolean): Pick<PaneProps, 'reveal' | 'focusRequest'> {
  const reveal = useShell(({ reveals }) => reveals[id]);
  const focusRequest = useShell(({ focus }) => (isVisible && focus?.id === id ? focus.request : 0));
  return { reveal, focusRequest };
}

/** Placed after a pane's or view's content, it moves the focus there if the content has not taken it. */
export function TakeFocus({ frame, request }: { frame: RefObject<HTMLElement | null>; request: number }): ReactNode {
  useEffect(() => {
    const element = frame.current;
    const focused = document.activeElement;
    if (!request || !element || (element !== focused && element.contains(focused))) return;
    (element.querySelector<HTMLElement>('[data-autofocus]') ?? element).focus({ preventScroll: true });
  }, [frame, request]);
  return null;
}
