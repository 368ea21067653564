import clsx from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '../controls/button.tsx';
import { type Icon, TONE_TEXT, type Tone } from '../types.ts';
import { Spinner } from './indicators.tsx';
import { Message } from './message.tsx';

export const TONE_ICONS: Record<Tone, Icon> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

export interface EmptyStateProps {
  icon?: Icon | undefined;
  title: string;
  description?: ReactNode;
  tone?: Tone;
  /** Buttons: what to do about it. */
  children?: ReactNode;
}

/** Fills its parent. */
export function EmptyState({
  icon: Glyph,
  title,
  description,
  tone = 'neutral',
  children,
}: EmptyStateProps): ReactNode {
  return (
    <div
      role={tone === 'danger' ? 'alert' : undefined}
      className="flex size-full min-h-0 flex-1 flex-col items-center justify-center-safe gap-1 overflow-auto p-6 text-center"
    >
      {Glyph && (
        <span className={clsx('mb-2 grid size-9 shrink-0 place-items-center rounded-lg bg-current/8', TONE_TEXT[tone])}>
          <Glyph className="size-4.5" />
        </span>
      )}
      <p className="font-medium">{title}</p>
      {description && (
        <div className="wrap-anywhere max-w-88 text-balance text-muted">
          <Message>{description}</Message>
        </div>
      )}
      {children && <div className="mt-3 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  );
}

export interface ErrorStateProps {
  title?: string;
  message: ReactNode;
  onRetry?: (() => void) | undefined;
  children?: ReactNode;
}

export function ErrorState({ title = 'Something went wrong', message, onRetry, children }: ErrorStateProps): ReactNode {
  return (
    <EmptyState icon={CircleAlert} tone="danger" title={title} description={message}>
      {onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
      {children}
    </EmptyState>
  );
}

/** Fills its parent, and appears only once the wait is long enough to notice. */
export function Loading({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div
      role="status"
      data-loading
      className="flex size-full flex-1 animate-appear-late items-center justify-center gap-2 p-6 text-faint"
    >
      <Spinner />
      {label}
    </div>
  );
}

export interface BannerProps {
  tone?: Tone;
  icon?: Icon;
  /** Small buttons, at the end. */
  actions?: ReactNode;
  onDismiss?: (() => void) | undefined;
  className?: string;
  children: ReactNode;
}

/** A strip across the top of a pane. */
export function Banner({ tone = 'accent', icon, actions, onDismiss, className, children }: BannerProps): ReactNode {
  const Glyph = icon ?? TONE_ICONS[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={clsx(
        'flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 gap-y-1 border-b bg-current/8 py-1.5 pr-2 pl-3',
        TONE_TEXT[tone],
        className,
      )}
    >
      <Glyph />
      <div className="wrap-anywhere min-w-0 flex-1 basis-40 text-fg">
        <Message>{children}</Message>
      </div>
      {actions && <div className="ml-auto flex flex-wrap items-center gap-1.5">{actions}</div>}
      {onDismiss && <IconButton icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}
