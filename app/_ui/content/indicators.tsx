import clsx from 'clsx';
import { LoaderCircle } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { keyCaps } from '../keys.ts';
import { TONE_TEXT, type Tone } from '../types.ts';

export function Spinner({ className }: { className?: string }): ReactNode {
  return <LoaderCircle className={clsx('animate-spin', className)} />;
}

export function Badge({ tone = 'neutral', className, ...rest }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex h-4.5 min-w-4.5 shrink-0 items-center justify-center gap-1 whitespace-nowrap rounded-full bg-current/10 px-1.5 font-medium text-xs tabular-nums',
        TONE_TEXT[tone],
        className,
      )}
      {...rest}
    />
  );
}

/** A state at a glance. Say the same in words beside it. */
export function Dot({ tone = 'neutral', className }: { tone?: Tone; className?: string }): ReactNode {
  return (
    <span className={clsx('inline-block size-1.5 shrink-0 rounded-full bg-current', TONE_TEXT[tone], className)} />
  );
}

/** A shortcut such as `Mod+Shift+P`. */
export function Kbd({ keys, className }: { keys: string; className?: string }): ReactNode {
  return (
    <span className={clsx('inline-flex shrink-0 gap-0.5', className)}>
      {keyCaps(keys).map((cap) => (
        <kbd
          key={cap}
          data-cap={cap}
          className="flex h-4.5 min-w-4.5 items-center justify-center rounded-sm bg-hover px-1 font-sans text-muted text-xs before:content-[attr(data-cap)]"
        />
      ))}
    </span>
  );
}

export interface ProgressProps {
  label: string;
  /** From 0 to 1. Left out, the bar sweeps. */
  value?: number | undefined;
  className?: string;
}

export function Progress({ label, value, className }: ProgressProps): ReactNode {
  const percent = value === undefined ? undefined : Math.round(value * 100);
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
      className={clsx('h-0.5 shrink-0 overflow-hidden rounded-full bg-pressed', className)}
    >
      <div
        className={clsx('h-full bg-accent-text transition-[width]', percent === undefined && 'animate-sweep')}
        style={{ width: `${percent ?? 33}%` }}
      />
    </div>
  );
}
