import clsx from 'clsx';
import { type ReactNode, useMemo } from 'react';
import { CopyButton, ScrollRegion } from '@/_ui/index.ts';

/** More would take seconds to lay out. Copy still takes it all. */
const MAX_SHOWN_LENGTH = 200_000;

export function JsonView({
  label,
  value,
  className,
}: {
  label: string;
  value: unknown;
  className?: string;
}): ReactNode {
  const json = useMemo(() => JSON.stringify(value, null, 2), [value]);
  return (
    <div className={clsx('relative flex min-h-0 min-w-0 flex-col', className)}>
      <ScrollRegion label={label} className="flex-1 p-3">
        <pre className="wrap-anywhere whitespace-pre-wrap text-sm leading-5">
          {json.slice(0, MAX_SHOWN_LENGTH)}
          {json.length > MAX_SHOWN_LENGTH && '\n… Copy it to see the rest.'}
        </pre>
      </ScrollRegion>
      <CopyButton text={json} label={`Copy ${label.toLowerCase()}`} className="absolute top-2 right-3" />
    </div>
  );
}
