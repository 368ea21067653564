import type { Choice } from '@protocol/browser/browser-stream.ts';
import clsx from 'clsx';
import { Check } from 'lucide-react';
import { type ReactNode, type Ref, useEffect, useId, useImperativeHandle, useRef, useState } from 'react';

/** Typed letters count as one word for this long. */
const TYPE_AHEAD_MS = 800;

export interface ChoicesHandle {
  /** Returns true for a key that it has used. */
  takeKey(event: KeyboardEvent): boolean;
}

interface ChoicesProps {
  choices: Choice[];
  /** A select's list takes every key; a datalist's leaves typing to its field. */
  isSelect: boolean;
  ref: Ref<ChoicesHandle>;
  onChoose(value: string): void;
  onClose(): void;
}

/** The list of a select or a datalist. The focus stays with the page, whose keys are offered to it. */
export function Choices({ choices, isSelect, ref, onChoose, onClose }: ChoicesProps): ReactNode {
  const id = useId();
  const [active, setActive] = useState(isSelect ? choices.findIndex(({ isSelected }) => isSelected) : -1);
  const typed = useRef({ text: '', at: 0 });
  useEffect(() => void document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' }), [id, active]);

  const usable = choices.flatMap(({ isDisabled }, index) => (isDisabled ? [] : [index]));
  const step = (count: number): void =>
    setActive(usable[Math.max(0, Math.min(usable.length - 1, usable.indexOf(active) + count))] ?? active);
  const typeAhead = ({ key, timeStamp: at }: KeyboardEvent): void => {
    const text = (at - typed.current.at < TYPE_AHEAD_MS ? typed.current.text : '') + key.toLowerCase();
    typed.current = { text, at };
    const matches = usable.filter((index) => choices[index]?.label.toLowerCase().startsWith(text));
    setActive(matches.find((index) => (text.length > 1 ? index >= active : index > active)) ?? matches[0] ?? active);
  };
  useImperativeHandle(ref, () => ({
    takeKey: (event) => {
      const { key } = event;
      const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };
      if (isSelect) Object.assign(steps, { Home: -choices.length, End: choices.length });
      const chosen = choices[active];
      if (steps[key]) step(steps[key]);
      else if (key === 'Escape') onClose();
      else if ((key === 'Enter' || key === 'Tab') && chosen) onChoose(chosen.value);
      else if (!isSelect) return false;
      else if (key.length === 1) typeAhead(event);
      return true;
    },
  }));

  return (
    <div role="listbox" aria-label={isSelect ? 'Options' : 'Suggestions'} className="p-1">
      {choices.map(({ value, label, group, isDisabled, isSelected }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a page's values may repeat, and the list never reorders
        <div key={index} role="none">
          {group && group !== choices[index - 1]?.group && (
            <div aria-hidden className="px-2 pt-1.5 pb-0.5 font-medium text-faint text-xs">
              {group}
            </div>
          )}
          <button
            type="button"
            role="option"
            id={`${id}-${index}`}
            tabIndex={-1}
            disabled={isDisabled}
            aria-selected={index === active}
            onMouseDown={(event) => event.preventDefault()}
            onPointerMove={() => isDisabled || setActive(index)}
            onClick={() => onChoose(value)}
            className={clsx(
              'flex h-6 w-full items-center gap-1.5 rounded-md px-1.5 text-left disabled:opacity-45',
              index === active && 'bg-selected',
            )}
          >
            {isSelect && <Check className={clsx('size-3.5 text-accent-text', !isSelected && 'invisible')} />}
            <span className="truncate">{isSelect ? label : value}</span>
            {!isSelect && label !== value && <span className="truncate text-faint text-sm">{label}</span>}
          </button>
        </div>
      ))}
    </div>
  );
}
