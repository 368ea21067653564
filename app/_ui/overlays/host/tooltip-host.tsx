import * as Radix from 'radix-ui/tooltip';
import { type ReactNode, useEffect, useState } from 'react';
import { Kbd } from '../../content/indicators.tsx';

const DELAY_MS = 500;

/** The element with a `data-tip` that the mouse rests on, or that Tab has reached. */
function useTipTarget(): HTMLElement | undefined {
  const [target, setTarget] = useState<HTMLElement>();
  useEffect(() => {
    const controller = new AbortController();
    const options = { capture: true, signal: controller.signal };
    let wanted: HTMLElement | undefined;
    let isShowing = false;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const show = (element: HTMLElement | undefined): void => {
      isShowing = element !== undefined;
      setTarget(element);
    };
    const hide = (): void => {
      clearTimeout(timer);
      show(undefined);
    };
    const aim = ({ target: from }: Event): void => {
      const element = (from instanceof Element && from.closest<HTMLElement>('[data-tip]')) || undefined;
      if (element === wanted) return;
      wanted = element;
      const delay = isShowing ? 0 : DELAY_MS;
      hide();
      if (element) timer = setTimeout(() => element.isConnected && show(element), delay);
    };
    // Not `pointerover`, which also comes when a dialog closes under a mouse at rest.
    addEventListener('pointermove', (event) => event.pointerType === 'mouse' && !event.buttons && aim(event), options);
    addEventListener('keyup', (event) => event.key === 'Tab' && aim(event), options);
    for (const type of ['pointerdown', 'keydown', 'wheel', 'blur']) addEventListener(type, hide, options);
    document.documentElement.addEventListener('pointerleave', hide, { signal: controller.signal });
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, []);
  useEffect(() => {
    if (!target) return;
    // An element that is removed or hidden shrinks to nothing, and sends no event of its own.
    const observer = new ResizeObserver(() => target.checkVisibility() || setTarget(undefined));
    observer.observe(target);
    return () => observer.disconnect();
  }, [target]);
  return target;
}

/** One tooltip serves the whole page, so a list of a thousand rows pays nothing for theirs. */
export function TooltipHost(): ReactNode {
  const target = useTipTarget();
  if (!target?.dataset.tip) return null;
  const { tip, tipKeys, tipSide } = target.dataset;
  const { left, top, width, height } = target.getBoundingClientRect();
  return (
    <Radix.Provider disableHoverableContent>
      <Radix.Root key={`${left} ${top}`} open>
        <Radix.Trigger asChild>
          <span className="pointer-events-none fixed" style={{ left, top, width, height }} />
        </Radix.Trigger>
        <Radix.Content
          side={tipSide === 'right' ? 'right' : 'bottom'}
          sideOffset={6}
          collisionPadding={6}
          data-tooltip
          className="floating wrap-anywhere z-60 flex max-w-96 animate-appear items-center gap-2 whitespace-pre-line rounded-md px-2 py-1 text-sm"
        >
          {tip}
          {tipKeys && <Kbd keys={tipKeys} />}
        </Radix.Content>
      </Radix.Root>
    </Radix.Provider>
  );
}
