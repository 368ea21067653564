import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { IconButton } from './button.tsx';
import { Input } from './fields.tsx';

const MAX_LENGTH = 1000;

export interface FindBarProps {
  /** The field's accessible name and placeholder. */
  label: string;
  value: string;
  onChange(text: string): void;
  /** The search's outcome, once there is one. `index` is from 0, and below that when no match is the current one. */
  found: { index: number; count: number } | undefined;
  /** Which way Enter goes: 1 is down. Shift+Enter goes the other. */
  enterStep?: 1 | -1;
  onStep(step: 1 | -1): void;
  onClose(): void;
  /** Changes each time the field should take the keyboard. */
  focusRequest: number;
  /** Toggles, inside the field. */
  children?: ReactNode;
}

function describe({ index, count }: { index: number; count: number }): string {
  if (count === 0) return 'No matches';
  return index < 0 ? `${count}+` : `${index + 1} of ${count}`;
}

/** Floats over the top right corner of what it searches. */
export function FindBar(props: FindBarProps): ReactNode {
  const { label, value, onChange, enterStep = 1, onStep, onClose, focusRequest, children } = props;
  const found = value ? props.found : undefined;
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (focusRequest) field.current?.select();
  }, [focusRequest]);
  const onKeyDown = ({ key, shiftKey, target }: KeyboardEvent): void => {
    if (key === 'Escape') onClose();
    else if (key === 'Enter' && target === field.current) onStep((enterStep === 1) === shiftKey ? -1 : 1);
  };
  const stepper = (step: 1 | -1): { keys: string; disabled: boolean; onClick(): void } => ({
    keys: step === enterStep ? 'Enter' : 'Shift+Enter',
    disabled: !found?.count,
    onClick: () => onStep(step),
  });
  return (
    <search
      onKeyDown={onKeyDown}
      className="floating absolute top-2 right-4 z-10 flex max-w-[calc(100%-2rem)] items-center gap-0.5 p-1"
    >
      <Input
        ref={field}
        aria-label={label}
        placeholder={label}
        maxLength={MAX_LENGTH}
        value={value}
        isInvalid={found?.count === 0}
        onChange={({ target }) => onChange(target.value)}
        className="mr-0.5 w-64"
        trailing={
          <>
            <output className="px-1 text-faint text-sm tabular-nums">{found && describe(found)}</output>
            {children}
          </>
        }
      />
      <IconButton icon={ChevronUp} label="Previous match" {...stepper(-1)} />
      <IconButton icon={ChevronDown} label="Next match" {...stepper(1)} />
      <IconButton icon={X} label="Close find" keys="Escape" onClick={onClose} />
    </search>
  );
}
