import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { type ComponentProps, type ReactNode, type Ref, useImperativeHandle, useRef } from 'react';
import { ROW_HEIGHT } from './list-row.tsx';

export interface VirtualListHandle {
  element: HTMLDivElement | null;
  scrollToIndex(index: number, align?: 'auto' | 'start' | 'center' | 'end'): void;
}

export interface VirtualListProps<Item> extends Omit<ComponentProps<'div'>, 'children' | 'ref'> {
  items: readonly Item[];
  getKey(item: Item, index: number): string | number;
  /** Each row's height, or with `isMeasured` an estimate of it. */
  rowHeight?: number;
  isMeasured?: boolean;
  ref?: Ref<VirtualListHandle>;
  children(item: Item, index: number): ReactNode;
}

/** Draws only the rows in view. It fills its parent; other props, such as `role`, go to the element that scrolls. */
export function VirtualList<Item>(props: VirtualListProps<Item>): ReactNode {
  const { items, getKey, rowHeight = ROW_HEIGHT, isMeasured, ref, className, children, ...rest } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  useImperativeHandle(ref, () => ({
    element: scroller.current,
    scrollToIndex: (index, align = 'auto') => virtualizer.scrollToIndex(index, { align }),
  }));
  return (
    <div ref={scroller} data-rows className={clsx('h-full min-h-0 flex-1 overflow-y-auto', className)} {...rest}>
      <div className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <div
            key={getKey(items[index] as Item, index)}
            data-index={index}
            ref={isMeasured ? virtualizer.measureElement : undefined}
            className="absolute inset-x-0"
            style={{ top: start, height: isMeasured ? undefined : rowHeight }}
          >
            {children(items[index] as Item, index)}
          </div>
        ))}
      </div>
    </div>
  );
}
