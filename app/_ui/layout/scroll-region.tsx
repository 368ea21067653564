import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

/** Content with no controls that scrolls, which the keyboard must be able to reach. */
export function ScrollRegion({ label, className, ...rest }: ComponentProps<'figure'> & { label: string }): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  return <figure tabIndex={0} aria-label={label} className={clsx('min-h-0 overflow-auto', className)} {...rest} />;
}
