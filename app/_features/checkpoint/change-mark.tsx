import type { Mark } from '@protocol/git/git.ts';
import clsx from 'clsx';
import type { ReactNode } from 'react';

const COLORS: Record<Mark['tone'], string> = {
  added: 'text-success',
  modified: 'text-warning',
  deleted: 'text-danger',
  conflict: 'text-danger',
};

export function ChangeMark({ mark: { letter, tone, label } }: { mark: Mark }): ReactNode {
  return (
    <span
      role="img"
      aria-label={label}
      data-tip={label}
      className={clsx(
        'w-3 shrink-0 text-center font-semibold text-xs before:content-[attr(data-letter)]',
        COLORS[tone],
      )}
      data-letter={letter}
    />
  );
}
