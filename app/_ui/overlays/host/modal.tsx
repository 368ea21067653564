import clsx from 'clsx';
import * as Radix from 'radix-ui/dialog';
import { type ReactNode, useState } from 'react';

/** Gives the focus back, unless what the overlay started has taken it. */
export function restoreFocus(opener: Element | null): void {
  if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

/** Menus and toasts are drawn elsewhere in the page, and using one is not a click outside. */
export function stayOpenUnderOverlays(event: Event): void {
  if ((event.target as Element).closest('[role="menu"], [data-toasts]')) event.preventDefault();
}

interface ModalProps {
  label: string;
  onClose(): void;
  hasScrim?: boolean;
  className: string;
  children: ReactNode;
}

/** What dialogs and pickers share: a box near the top of the window that holds the focus. */
export function Modal({ label, onClose, hasScrim, className, children }: ModalProps): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={clsx('fixed inset-0 z-40', hasScrim && 'animate-appear bg-scrim')} />
        <Radix.Content
          aria-describedby={undefined}
          data-modal
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            restoreFocus(opener);
          }}
          onInteractOutside={stayOpenUnderOverlays}
          className={clsx(
            'floating fixed inset-x-0 z-40 mx-auto flex max-w-[calc(100vw-32px)] flex-col overflow-hidden outline-none',
            className,
          )}
        >
          <Radix.Title className="sr-only">{label}</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
