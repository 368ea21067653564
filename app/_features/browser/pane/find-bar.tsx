import { type ReactNode, useState } from 'react';
import { FindBar } from '@/_ui/index.ts';

export interface Found {
  index: number;
  count: number;
}

interface Props {
  /** Changes each time the field should take the keyboard. */
  request: number;
  found: Found | undefined;
  onFind(text: string, step: number): void;
  onClose(): void;
}

export function PageFindBar({ request, found, onFind, onClose }: Props): ReactNode {
  const [text, setText] = useState('');
  const change = (next: string): void => {
    setText(next);
    onFind(next, 0);
  };
  const close = (): void => {
    onFind('', 0);
    onClose();
  };
  return (
    <FindBar
      label="Find in page"
      value={text}
      found={found}
      focusRequest={request}
      onChange={change}
      onStep={(step) => onFind(text, step)}
      onClose={close}
    />
  );
}
