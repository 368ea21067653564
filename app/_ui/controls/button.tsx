import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { Spinner } from '../content/indicators.tsx';
import type { Icon } from '../types.ts';

const FILLED =
  'text-on-accent enabled:hover:brightness-110 focus-visible:outline-offset-1 disabled:bg-line-strong disabled:text-fg';
const VARIANTS = {
  primary: `bg-accent ${FILLED}`,
  secondary: 'border border-line-strong bg-raised text-fg enabled:hover:bg-hover',
  ghost: 'text-muted enabled:hover:bg-hover enabled:hover:text-fg aria-expanded:bg-pressed',
  danger: `bg-danger-fill ${FILLED}`,
};
const BASE = 'inline-flex shrink-0 items-center justify-center rounded-md transition-colors disabled:opacity-45';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  /** 24 or 28 px high. */
  size?: 'sm' | 'md';
  icon?: Icon | undefined;
  /** Shows a spinner and takes no clicks. */
  isBusy?: boolean | undefined;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'secondary', size = 'md', icon: Glyph, isBusy, disabled, className, children, ...rest } = props;
  return (
    <button
      type="button"
      disabled={disabled || isBusy}
      className={clsx(
        BASE,
        'gap-1.5 whitespace-nowrap font-medium',
        size === 'sm' ? 'h-6 px-2 text-sm pointer-coarse:h-7' : 'h-7 px-2.5 pointer-coarse:h-8',
        VARIANTS[variant],
        className,
      )}
      {...rest}
    >
      {isBusy ? <Spinner className="size-3.5" /> : Glyph && <Glyph className="size-3.5" />}
      {children}
    </button>
  );
}

export interface IconButtonProps extends Omit<ComponentProps<'button'>, 'children'> {
  icon: Icon;
  /** Its accessible name and its tooltip. */
  label: string;
  /** A shortcut to show in the tooltip. */
  keys?: string | undefined;
  /** Makes it a toggle. */
  isPressed?: boolean | undefined;
  /** 20, 24 or 28 px square. */
  size?: 'xs' | 'sm' | 'md';
}

const SQUARES = { xs: 'size-5 pointer-coarse:size-6', sm: 'size-6 pointer-coarse:size-7', md: 'size-7' };

export function IconButton(props: IconButtonProps): ReactNode {
  const { icon: Glyph, label, keys, isPressed, size = 'sm', className, ...rest } = props;
  return (
    <button
      type="button"
      aria-label={label}
      aria-pressed={isPressed}
      data-tip={label}
      data-tip-keys={keys}
      className={clsx(BASE, SQUARES[size], isPressed ? 'bg-selected text-accent-text' : VARIANTS.ghost, className)}
      {...rest}
    >
      <Glyph className={size === 'md' ? 'size-4' : 'size-3.5'} />
    </button>
  );
}
