import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Badge } from '../content/indicators.tsx';

/** The row of controls at the top of a pane. */
export function Toolbar({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return (
    <div data-toolbar className={clsx('flex h-9 shrink-0 items-center gap-1 border-b px-2', className)} {...rest} />
  );
}

export interface ToolbarTitleProps {
  icon?: ReactNode;
  /** Drawn after the text, and never cut: a badge, a time. */
  detail?: ReactNode;
  children: ReactNode;
}

/** What a pane shows. It starts a toolbar, and pushes the controls to its end. */
export function ToolbarTitle({ icon, detail, children }: ToolbarTitleProps): ReactNode {
  return (
    <div className="flex min-w-12 flex-1 items-center gap-1.5 px-1 text-muted">
      {icon}
      <span className="truncate">{children}</span>
      {detail && <span className="flex shrink-0 items-center gap-1.5 text-faint text-sm">{detail}</span>}
    </div>
  );
}

export function ToolbarSeparator(): ReactNode {
  return <span className="mx-1 h-4 w-px shrink-0 bg-line" />;
}

export interface SectionHeaderProps {
  title: string;
  count?: number | undefined;
  /** With `onToggle`, the header folds its section. */
  isOpen?: boolean;
  onToggle?: (isOpen: boolean) => void;
  className?: string;
  /** Icon buttons, at the end. */
  children?: ReactNode;
}

export function SectionHeader({ title, count, isOpen, onToggle, className, children }: SectionHeaderProps): ReactNode {
  const label = (
    <>
      <span className="truncate">{title}</span>
      {count !== undefined && <Badge>{count}</Badge>}
    </>
  );
  const labelStyle = 'flex h-full min-w-0 flex-1 items-center gap-1.5 rounded-md';
  return (
    <div
      className={clsx('group flex h-7 shrink-0 items-center gap-0.5 px-2 font-medium text-muted text-sm', className)}
    >
      {onToggle ? (
        <button type="button" aria-expanded={isOpen} onClick={() => onToggle(!isOpen)} className={labelStyle}>
          <ChevronRight className={clsx('size-3.5 text-faint transition-transform', isOpen && 'rotate-90')} />
          {label}
        </button>
      ) : (
        <div className={clsx(labelStyle, 'pl-1')}>{label}</div>
      )}
      {children}
    </div>
  );
}
