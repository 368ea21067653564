import { Search, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';
import { Input, type InputProps } from './fields.tsx';

/** What the tools that search accept. */
const MAX_LENGTH = 2000;

export interface SearchInputProps extends Omit<InputProps, 'value' | 'onChange'> {
  /** Its accessible name, and by default its placeholder. */
  label: string;
  value: string;
  onChange(text: string): void;
}

/** A field that searches or filters what is under it. Escape and its button clear it. */
export function SearchInput({ label, value, onChange, onKeyDown, trailing, ...rest }: SearchInputProps): ReactNode {
  return (
    <Input
      icon={Search}
      aria-label={label}
      placeholder={label}
      maxLength={MAX_LENGTH}
      value={value}
      onChange={({ target }) => onChange(target.value)}
      onKeyDown={(event) => (event.key === 'Escape' ? onChange('') : onKeyDown?.(event))}
      trailing={
        value && (
          <>
            <IconButton
              size="xs"
              icon={X}
              label="Clear"
              keys="Escape"
              tabIndex={-1}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => onChange('')}
            />
            {trailing}
          </>
        )
      }
      {...rest}
    />
  );
}
