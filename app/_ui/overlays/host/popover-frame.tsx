import clsx from 'clsx';
import * as Radix from 'radix-ui/popover';
import type { ReactNode } from 'react';
import type { PopoverProps } from '../dialog.tsx';
import { restoreFocus, stayOpenUnderOverlays } from './modal.tsx';

export default function PopoverFrame(props: PopoverProps & { anchor: HTMLElement }): ReactNode {
  const { label, anchor, onClose, side, align = 'start', className, children } = props;
  return (
    <Radix.Root open modal onOpenChange={onClose}>
      <Radix.Anchor virtualRef={{ current: anchor }} />
      <Radix.Portal>
        <Radix.Content
          aria-label={label}
          side={side}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onInteractOutside={stayOpenUnderOverlays}
          onCloseAutoFocus={() => restoreFocus(anchor)}
          className={clsx(
            'floating z-40 max-h-(--radix-popper-available-height) animate-appear overflow-auto outline-none',
            className,
          )}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
