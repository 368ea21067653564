import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { IconButton, Input } from '@/_ui/index.ts';

export interface Found {
  index: number;
  count: number;
}

interface FindBarProps {
  /** Changes each time the field should take the keyboard. */
  request: number;
  found: Found | undefined;
  onFind(text: string, step: number): void;
  onClose(): void;
}

export function FindBar({ request, found, onFind, onClose }: FindBarProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState('');
  useEffect(() => {
    if (request) field.current?.select();
  }, [request]);
  const close = (): void => {
    onFind('', 0);
    onClose();
  };
  const onKeyDown = ({ key, shiftKey }: KeyboardEvent): void => {
    if (key === 'Enter') onFind(text, shiftKey ? -1 : 1);
    if (key === 'Escape') close();
  };
  const count = text && found ? found.count : undefined;
  return (
    <search className="floating absolute top-2 right-4 z-10 flex max-w-[calc(100%-2rem)] items-center gap-0.5 p-1">
      <Input
        ref={field}
        aria-label="Find in page"
        placeholder="Find in page"
        maxLength={1000}
        value={text}
        isInvalid={count === 0}
        className="mr-0.5 w-56"
        trailing={
          <span role="status" className="px-1 text-faint text-sm tabular-nums">
            {count === undefined ? '' : count === 0 ? 'No matches' : `${(found?.index ?? 0) + 1} of ${count}`}
          </span>
        }
        onKeyDown={onKeyDown}
        onChange={({ target: { value } }) => {
          setText(value);
          onFind(value, 0);
        }}
      />
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        keys="Shift+Enter"
        disabled={!count}
        onClick={() => onFind(text, -1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next match"
        keys="Enter"
        disabled={!count}
        onClick={() => onFind(text, 1)}
      />
      <IconButton icon={X} label="Close find" keys="Escape" onClick={close} />
    </search>
  );
}
