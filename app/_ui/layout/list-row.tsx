import clsx from 'clsx';
import type { ComponentProps, KeyboardEvent, ReactNode } from 'react';

export const ROW_HEIGHT = 24;

export interface ListRowProps extends Omit<ComponentProps<'div'>, 'onClick'> {
  icon?: ReactNode;
  /** Dimmed text after the label. */
  detail?: ReactNode;
  /** Always shown, at the end: a badge, a time. */
  trailing?: ReactNode;
  /** Icon buttons, shown on hover and focus. */
  actions?: ReactNode;
  isSelected?: boolean | undefined;
  depth?: number;
  onClick?: ComponentProps<'button'>['onClick'];
}

/** The arrow keys walk the rows of the nearest `data-rows` element, or else the row's siblings. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const list = event.currentTarget.closest('[data-rows]') ?? event.currentTarget.parentElement?.parentElement;
  if (!step || !list) return;
  event.preventDefault();
  const rows = [...list.querySelectorAll<HTMLElement>('[data-row]')];
  rows[rows.indexOf(event.currentTarget) + step]?.focus();
}

/** One line of a list: a button, with its actions beside it. */
export function ListRow(props: ListRowProps): ReactNode {
  const { icon, detail, trailing, actions, isSelected, depth = 0, onClick, className, children, ...rest } = props;
  return (
    <div
      className={clsx(
        'group relative mx-1 flex h-6 shrink-0 items-center gap-1 rounded-md pr-1.5',
        isSelected ? 'bg-selected' : 'hover:bg-hover',
        className,
      )}
      {...rest}
    >
      <button
        type="button"
        data-row
        aria-current={isSelected || undefined}
        onClick={onClick}
        onKeyDown={moveFocus}
        style={{ paddingLeft: 8 + depth * 12 }}
        className="flex h-full min-w-0 flex-1 items-center gap-1.5 text-left outline-none after:absolute after:inset-0 after:rounded-md after:inset-ring-accent-text focus-visible:after:inset-ring"
      >
        {icon}
        <span className="truncate">{children}</span>
        {detail && <span className="min-w-0 flex-1 truncate text-faint text-sm">{detail}</span>}
      </button>
      {actions && (
        <span className="relative hidden shrink-0 items-center group-focus-within:flex group-hover:flex has-aria-expanded:flex pointer-coarse:flex">
          {actions}
        </span>
      )}
      {trailing && <span className="flex shrink-0 items-center gap-1 text-faint text-sm">{trailing}</span>}
    </div>
  );
}
