import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { type Icon, TONE_TEXT, type Tone } from '@/_ui/index.ts';

export interface StatusItemProps extends ComponentProps<'button'> {
  icon?: Icon | undefined;
  tooltip?: string | undefined;
  tone?: Tone | undefined;
}

/** An entry of the status bar: a button if it has `onClick`, else text. */
export function StatusItem(props: StatusItemProps): ReactNode {
  const { icon: Glyph, tooltip, tone = 'neutral', className, children, ...rest } = props;
  const Tag = (rest.onClick ? 'button' : 'span') as 'button';
  return (
    <Tag
      type={rest.onClick && 'button'}
      data-tip={tooltip}
      aria-label={rest.onClick && !children ? tooltip : undefined}
      className={clsx(
        'flex h-full min-w-0 items-center gap-1 overflow-hidden whitespace-nowrap rounded-sm px-1.5 tabular-nums',
        rest.onClick && 'hover:bg-hover aria-expanded:bg-pressed',
        TONE_TEXT[tone],
        className,
      )}
      {...rest}
    >
      {Glyph && <Glyph className="size-3.5" />}
      {children}
    </Tag>
  );
}
