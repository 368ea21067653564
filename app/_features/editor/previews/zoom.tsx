import { Maximize, Minus, Plus } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { IconButton } from '@/_ui/index.ts';

const STEPS = [0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 8, 16];

interface ZoomBarProps {
  scale: number;
  isFitted: boolean;
  max: number;
  /** Undefined fits the pane. */
  onChange(scale: number | undefined): void;
  children: ReactNode;
}

/** The strip under a picture or a PDF: what it is, and how large it is drawn. */
export function ZoomBar({ scale, isFitted, max, onChange, children }: ZoomBarProps): ReactNode {
  const smaller = STEPS.findLast((step) => step < scale);
  const larger = STEPS.find((step) => step > scale && step <= max);
  return (
    <div className="flex h-8 shrink-0 items-center gap-1 border-t pr-2 pl-3 text-faint text-sm tabular-nums">
      <span className="flex-1 truncate">{children}</span>
      <IconButton icon={Minus} label="Zoom out" disabled={!smaller} onClick={() => onChange(smaller)} />
      <span className="w-10 text-center">{Math.round(scale * 100)}%</span>
      <IconButton icon={Plus} label="Zoom in" disabled={!larger} onClick={() => onChange(larger)} />
      <IconButton
        icon={Maximize}
        label="Fit to the pane"
        isPressed={isFitted}
        onClick={() => onChange(isFitted ? 1 : undefined)}
      />
    </div>
  );
}

/** The room inside an element, as it changes. */
export function useRoom(
  margin: number,
): [ref: (element: HTMLElement) => () => void, room: { width: number; height: number }] {
  const [room, setRoom] = useState({ width: 0, height: 0 });
  const ref = useCallback(
    (element: HTMLElement) => {
      const observer = new ResizeObserver(() => {
        if (element.offsetWidth > 0)
          setRoom({ width: element.offsetWidth - 2 * margin, height: element.offsetHeight - 2 * margin });
      });
      observer.observe(element);
      return () => observer.disconnect();
    },
    [margin],
  );
  return [ref, room];
}
