import { lazy, type ReactNode } from 'react';
import { Boundary } from '../layout/boundary.tsx';

export interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose(): void;
  /** Ends the footer with Cancel and a main button of this name. */
  confirmLabel?: string | undefined;
  /** Called by that button, and by Enter. */
  onSubmit?: (() => unknown) | undefined;
  canSubmit?: boolean | undefined;
  isBusy?: boolean | undefined;
  /** Why the last try failed. It stays in view when the content scrolls. */
  error?: string | undefined;
  /** At the start of the footer: a lesser action or a hint. */
  aside?: ReactNode;
  /** Buttons of its own, the main one last. */
  footer?: ReactNode;
  /** 400, 560 or 800 px wide. */
  size?: 'sm' | 'md' | 'lg';
  children?: ReactNode;
}

const DialogFrame = lazy(() => import('./host/dialog-frame.tsx'));

/** A modal dialog, open for as long as it is mounted. The focus goes to `autoFocus`, else to the first control. */
export function Dialog(props: DialogProps): ReactNode {
  return (
    <Boundary isQuiet>
      <DialogFrame {...props} />
    </Boundary>
  );
}

export interface PopoverProps {
  /** Its accessible name. */
  label: string;
  /** The element that it points at. It is closed while this is null. */
  anchor: HTMLElement | null;
  onClose(): void;
  side?: 'top' | 'bottom' | 'left' | 'right';
  align?: 'start' | 'center' | 'end';
  className?: string;
  children: ReactNode;
}

const PopoverFrame = lazy(() => import('./host/popover-frame.tsx'));

export function Popover({ anchor, ...rest }: PopoverProps): ReactNode {
  return <Boundary isQuiet>{anchor && <PopoverFrame anchor={anchor} {...rest} />}</Boundary>;
}
