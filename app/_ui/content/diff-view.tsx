import clsx from 'clsx';
import { Fragment, type ReactNode, useMemo, useState } from 'react';
import { Button } from '../controls/button.tsx';
import { formatCount } from '../format.ts';
import { ScrollRegion } from '../layout/scroll-region.tsx';
import { type DiffLine, parseDiff, withPlainGaps } from './parse-diff.ts';

/** Lines drawn at first, and added by each click. */
const PAGE = 400;

const STYLES: Record<DiffLine['kind'], string> = {
  added: 'bg-added',
  removed: 'bg-removed',
  context: '',
  note: 'bg-hover text-muted',
};
const SIGNS: Record<DiffLine['kind'], string> = { added: '+', removed: '−', context: '', note: '' };
const GUTTER = 'h-5 w-10 shrink-0 select-none pr-1 text-right text-muted';

export interface DiffViewProps {
  diff: string;
  /** Makes each line's number a button. */
  onComment?: ((line: DiffLine) => void) | undefined;
  /** What to draw under a line. */
  below?: ((line: DiffLine) => ReactNode) | undefined;
  className?: string;
}

function Line({ line, onComment }: { line: DiffLine } & Pick<DiffViewProps, 'onComment'>): ReactNode {
  const { kind, number, text } = line;
  return (
    <div className={clsx('group/line flex', STYLES[kind])}>
      {onComment && number !== undefined ? (
        <button
          type="button"
          aria-label={`Comment on ${kind === 'removed' ? 'removed ' : ''}line ${number}`}
          data-tip="Comment"
          onClick={() => onComment(line)}
          className={clsx(GUTTER, 'rounded-sm group-hover/line:bg-accent group-hover/line:text-on-accent')}
        >
          {number}
        </button>
      ) : (
        <span className={GUTTER}>{number}</span>
      )}
      <span className="w-4 shrink-0 select-none text-center text-muted">{SIGNS[kind]}</span>
      <span className="wrap-anywhere min-w-0 whitespace-pre-wrap pr-2">{text}</span>
    </div>
  );
}

/** A unified diff, as text. Bound its height with `className`. */
export function DiffView({ diff, onComment, below, className }: DiffViewProps): ReactNode {
  const lines = useMemo(() => withPlainGaps(parseDiff(diff)), [diff]);
  const [limit, setLimit] = useState(PAGE);
  return (
    <ScrollRegion label="Changes" className={clsx('font-mono text-sm leading-5', className)}>
      {lines.slice(0, limit).map((line) => (
        <Fragment key={line.index}>
          <Line line={line} onComment={onComment} />
          {below?.(line)}
        </Fragment>
      ))}
      {lines.length > limit && (
        <Button variant="ghost" size="sm" className="m-1 font-sans" onClick={() => setLimit(limit + PAGE)}>
          Show more ({formatCount(lines.length - limit, 'line')} left)
        </Button>
      )}
    </ScrollRegion>
  );
}
