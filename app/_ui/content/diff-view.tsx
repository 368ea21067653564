import clsx from 'clsx';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '../controls/button.tsx';
import { formatCount } from '../format.ts';
import { type DiffLine, parseDiff } from './parse-diff.ts';

/** Lines drawn at first, and added by each click. */
const PAGE = 400;

const STYLES: Record<DiffLine['kind'], string> = {
  added: 'bg-added',
  removed: 'bg-removed',
  context: '',
  note: 'bg-hover text-muted',
};
const SIGNS: Record<DiffLine['kind'], string> = { added: '+', removed: '−', context: '', note: '' };

/** A unified diff, as text. Bound its height with `className`. */
export function DiffView({ diff, className }: { diff: string; className?: string }): ReactNode {
  const lines = useMemo(() => parseDiff(diff), [diff]);
  const [limit, setLimit] = useState(PAGE);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <figure tabIndex={0} aria-label="Changes" className={clsx('overflow-auto font-mono text-sm leading-5', className)}>
      {lines.slice(0, limit).map(({ index, kind, number, text }) => (
        <div key={index} className={clsx('flex', STYLES[kind])}>
          <span className="w-10 shrink-0 select-none text-right text-faint">{number}</span>
          <span className="w-5 shrink-0 select-none text-center text-muted">{SIGNS[kind]}</span>
          <span className="wrap-anywhere min-w-0 whitespace-pre-wrap pr-2">{text}</span>
        </div>
      ))}
      {lines.length > limit && (
        <Button variant="ghost" size="sm" className="m-1 font-sans" onClick={() => setLimit(limit + PAGE)}>
          Show more ({formatCount(lines.length - limit, 'line')} left)
        </Button>
      )}
    </figure>
  );
}
