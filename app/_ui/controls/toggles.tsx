import clsx from 'clsx';
import { type ComponentProps, type ReactNode, useId } from 'react';
import type { Icon } from '../types.ts';
import type { Option } from './fields.tsx';

export interface ToggleProps extends Omit<ComponentProps<'input'>, 'onChange' | 'type'> {
  checked: boolean;
  onChange(checked: boolean): void;
  /** Drawn beside it. Without one, give `aria-label`. */
  label?: ReactNode;
}

export function Checkbox({ label, onChange, className, ...rest }: ToggleProps): ReactNode {
  return (
    <label className={clsx('inline-flex select-none items-center gap-2 has-disabled:opacity-50', className)}>
      <input
        type="checkbox"
        className="size-3.5 shrink-0 accent-accent outline-offset-1"
        onChange={(event) => onChange(event.target.checked)}
        {...rest}
      />
      {label}
    </label>
  );
}

export function Switch({ label, checked, onChange, className, ...rest }: ToggleProps): ReactNode {
  return (
    <label className={clsx('relative inline-flex select-none items-center gap-2 has-disabled:opacity-50', className)}>
      <input
        type="checkbox"
        role="switch"
        checked={checked}
        aria-checked={checked}
        className="peer h-4.5 w-8 shrink-0 appearance-none rounded-full bg-line-strong outline-offset-1 transition-colors checked:bg-accent"
        onChange={(event) => onChange(event.target.checked)}
        {...rest}
      />
      <span className="pointer-events-none absolute left-0.5 size-3.5 rounded-full bg-white shadow-sm transition-transform peer-checked:translate-x-3.5" />
      {label}
    </label>
  );
}

export interface SegmentedControlProps<Value extends string> {
  /** The group's accessible name. */
  label: string;
  value: Value;
  /** An option with an icon shows its label as a tooltip. */
  options: readonly (Option<Value> & { icon?: Icon })[];
  onChange(value: NoInfer<Value>): void;
  className?: string;
}

export function SegmentedControl<Value extends string>(props: SegmentedControlProps<Value>): ReactNode {
  const name = useId();
  return (
    <div
      role="radiogroup"
      aria-label={props.label}
      className={clsx('inline-flex h-6 shrink-0 rounded-md bg-hover p-0.5 pointer-coarse:h-8', props.className)}
    >
      {props.options.map(({ value, label, disabled, icon: Glyph }) => (
        <label
          key={value}
          data-tip={Glyph && label}
          className="relative flex flex-auto select-none items-center justify-center whitespace-nowrap rounded-sm px-2 font-medium text-muted text-sm hover:text-fg has-checked:bg-surface has-checked:text-fg has-disabled:opacity-50 has-checked:shadow-xs has-checked:ring has-checked:ring-line-strong dark:has-checked:bg-line-strong dark:has-checked:ring-0"
        >
          <input
            type="radio"
            name={name}
            aria-label={label}
            checked={value === props.value}
            disabled={disabled}
            onChange={() => props.onChange(value)}
            className="absolute inset-0 size-full appearance-none rounded-sm"
          />
          {Glyph ? <Glyph className="size-3.5" /> : label}
        </label>
      ))}
    </div>
  );
}
