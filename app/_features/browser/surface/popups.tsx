import type { Box, PageNotice, PlacedNotice } from '@protocol/browser/browser-stream.ts';
import { type ReactNode, type Ref, useEffect, useLayoutEffect, useRef } from 'react';
import { Button, Input } from '@/_ui/index.ts';
import { Choices, type ChoicesHandle } from './choices.tsx';

const GAP_PX = 4;

/** Floats under `box`, or over it where there is more room, and stays inside its pane. */
export function Floating({ box, children }: { box: Box; children: ReactNode }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = frame.current;
    const pane = element?.offsetParent;
    if (!element || !pane) return;
    const [above, below] = [box.y - GAP_PX * 2, pane.clientHeight - box.y - box.height - GAP_PX * 2];
    const isBelow = below >= Math.min(element.scrollHeight, above);
    element.style.maxHeight = `${Math.min(360, Math.max(48, isBelow ? below : above))}px`;
    element.style.top = `${isBelow ? box.y + box.height + GAP_PX : box.y - GAP_PX - element.offsetHeight}px`;
    element.style.left = `${Math.max(0, Math.min(box.x, pane.clientWidth - element.offsetWidth - GAP_PX))}px`;
  });
  return (
    <div
      ref={frame}
      style={{ minWidth: Math.min(box.width, 320) }}
      className="floating absolute z-10 w-max max-w-[min(24rem,100%)] overflow-auto"
    >
      {children}
    </div>
  );
}

interface Answers {
  onChoose(value: string): void;
  onClose(): void;
}

/** The user's own browser has the calendar, the clock and the palette; this field opens them. */
function Picker({
  notice,
  onChoose,
  onClose,
}: Answers & { notice: Extract<PageNotice, { type: 'picker' }> }): ReactNode {
  const { kind, value, min, max, step } = notice;
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    field.current?.focus();
    if (navigator.userActivation?.isActive) field.current?.showPicker();
  }, []);
  return (
    <form
      noValidate
      className="flex items-center gap-1.5 p-1.5"
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
      onSubmit={(event) => {
        event.preventDefault();
        onClose();
      }}
    >
      <Input
        ref={field}
        type={kind}
        aria-label={kind === 'color' ? 'Colour' : kind === 'time' ? 'Time' : 'Date'}
        className="min-w-24 flex-1"
        {...{ min, max, step, defaultValue: value }}
        onInput={(event) => onChoose(event.currentTarget.value)}
      />
      <Button type="submit">Done</Button>
    </form>
  );
}

/** What Chromium would have shown in a window of its own. */
export function Popup({
  notice,
  box,
  ref,
  ...answers
}: Answers & { notice: PlacedNotice; box: Box; ref: Ref<ChoicesHandle> }): ReactNode {
  // Chromium paints this one into the picture, where a screen reader cannot find it.
  if (notice.type === 'invalid')
    return (
      <p role="alert" className="sr-only">
        {notice.message}
      </p>
    );
  const chooseOnce = (value: string): void => {
    answers.onChoose(value);
    answers.onClose();
  };
  return (
    <Floating box={box}>
      {notice.type === 'picker' && <Picker notice={notice} {...answers} />}
      {(notice.type === 'select' || notice.type === 'suggestions') && (
        <Choices
          ref={ref}
          choices={notice.choices}
          isSelect={notice.type === 'select'}
          onChoose={chooseOnce}
          onClose={answers.onClose}
        />
      )}
    </Floating>
  );
}
