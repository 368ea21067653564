import clsx from 'clsx';
import * as Radix from 'radix-ui/dialog';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';

const OTHER_OVERLAYS = '[role="menu"], [data-toasts]';

/** Gives the focus back, unless what the overlay started has taken it. */
export function restoreFocus(opener: Element | null): void {
  if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

/** Menus and toasts are drawn elsewhere in the page, and using one is not a click outside. */
export function stayOpenUnderOverlays(event: Event): void {
  if ((event.target as Element).closest(OTHER_OVERLAYS)) event.preventDefault();
}

/** Radix gives the focus back from a timer. A modal that opens before then takes over the last one's opener. */
let owedFocus: Element | null = null;

interface ModalProps {
  label: string;
  onClose(): void;
  hasScrim?: boolean;
  className: string;
  children: ReactNode;
}

/** What dialogs and pickers share: a box near the top of the window that holds the focus. */
export function Modal({ label, onClose, hasScrim, className, children }: ModalProps): ReactNode {
  const [opener] = useState(document.activeElement === document.body ? owedFocus : document.activeElement);
  useLayoutEffect(
    () => () => {
      owedFocus = opener;
    },
    [opener],
  );
  const lastFocused = useRef<HTMLElement>(undefined);
  // Radix's own trap has nothing to return to when `autoFocus` gave the focus. A pane that has just loaded would
  // then take it, and what the user types with it.
  const takeFocusBack = ({ target }: Event): void => {
    if (!(target as Element).closest(`${OTHER_OVERLAYS}, [role="dialog"]`)) lastFocused.current?.focus();
  };
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={clsx('fixed inset-0 z-40', hasScrim && 'animate-appear bg-scrim')} />
        <Radix.Content
          aria-describedby={undefined}
          data-modal
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            owedFocus = null;
            restoreFocus(opener);
          }}
          onFocus={({ target }) => {
            lastFocused.current = target;
          }}
          onFocusOutside={takeFocusBack}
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
