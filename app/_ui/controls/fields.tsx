import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { ErrorText } from '../content/message.tsx';
import type { Icon } from '../types.ts';

const BOX =
  'rounded-md border border-line-strong bg-surface text-fg transition-colors focus-within:border-accent-text focus-within:ring-2 focus-within:ring-selected';

/** In a toolbar, a field is as high as the buttons beside it. */
const LINE =
  'h-7 min-w-0 items-center in-data-toolbar:h-6 in-data-toolbar:text-sm pointer-coarse:h-8 pointer-coarse:in-data-toolbar:h-7';

export interface InputProps extends ComponentProps<'input'> {
  icon?: Icon | undefined;
  /** Drawn inside the box, at its end: toggles, a count, a clear button. */
  trailing?: ReactNode;
  isInvalid?: boolean | undefined;
}

/** `className` styles the box; all else goes to the input. */
export function Input({ icon: Glyph, trailing, isInvalid, className, ...rest }: InputProps): ReactNode {
  return (
    <span
      className={clsx(
        BOX,
        LINE,
        'flex gap-1.5 pl-2 has-[input:disabled]:opacity-50',
        trailing ? 'pr-1' : 'pr-2',
        isInvalid && 'border-danger!',
        className,
      )}
    >
      {Glyph && <Glyph className="size-3.5 text-faint" />}
      <input
        autoCapitalize="off"
        autoComplete="off"
        spellCheck={false}
        aria-invalid={isInvalid}
        className="h-full w-full min-w-0 flex-1 outline-none"
        {...rest}
      />
      {trailing && <span className="flex shrink-0 items-center gap-0.5">{trailing}</span>}
    </span>
  );
}

/** Starts two lines high, and grows with its text; bound it with `max-h-*`. */
export function Textarea({ className, ...rest }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      className={clsx(
        BOX,
        'field-sizing-content block w-full resize-none px-2 py-1 outline-none [:where(&)]:min-h-12.5',
        className,
      )}
      {...rest}
    />
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: string;
  disabled?: boolean;
}

export interface SelectProps<Value extends string> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  value: Value;
  options: readonly Option<Value>[];
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>({ options, onChange, className, ...rest }: SelectProps<Value>): ReactNode {
  return (
    <span className={clsx(BOX, LINE, 'relative inline-flex', className)}>
      <select
        className="h-full w-full appearance-none truncate pr-7 pl-2 outline-none disabled:opacity-50"
        onChange={(event) => onChange(event.target.value as Value)}
        {...rest}
      >
        {options.map(({ value, label, disabled }) => (
          <option key={value} value={value} disabled={disabled} className="bg-raised">
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-faint" />
    </span>
  );
}

export interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string | undefined;
  className?: string;
  children: ReactNode;
}

/** A label above one control, with a hint or an error below. */
export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  return (
    <div className={clsx('flex flex-col gap-1', className)}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label className="flex flex-col gap-1.5">
        <span className="font-medium text-muted text-sm">{label}</span>
        {children}
      </label>
      {error ? <ErrorText>{error}</ErrorText> : hint && <p className="text-faint text-sm">{hint}</p>}
    </div>
  );
}
