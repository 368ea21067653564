import { type ReactNode, useEffect, useRef } from 'react';
import { VirtualList, type VirtualListHandle } from '@/_ui/index.ts';

interface FollowingListProps<Entry> {
  label: string;
  entries: Entry[];
  isMeasured?: boolean;
  children(entry: Entry): ReactNode;
}

/** A log that stays at its end as it grows, unless the user has scrolled away from there. */
export function FollowingList<Entry extends { id: number }>({
  label,
  entries,
  isMeasured,
  children,
}: FollowingListProps<Entry>): ReactNode {
  const list = useRef<VirtualListHandle>(null);
  const scroll = useRef({ top: 0, isAtEnd: true });
  useEffect(() => {
    if (scroll.current.isAtEnd) list.current?.scrollToIndex(entries.length - 1, 'end');
  }, [entries]);
  return (
    <VirtualList
      ref={list}
      {...{ role: 'group', 'aria-label': label, 'data-rows': true, tabIndex: 0, items: entries, isMeasured }}
      getKey={({ id }) => id}
      onScroll={({ currentTarget: { scrollTop: top, scrollHeight, clientHeight } }) => {
        const isAtEnd = scrollHeight - top - clientHeight < 8 || (scroll.current.isAtEnd && top >= scroll.current.top);
        scroll.current = { top, isAtEnd };
      }}
    >
      {children}
    </VirtualList>
  );
}
