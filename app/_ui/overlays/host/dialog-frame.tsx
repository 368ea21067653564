import clsx from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { ErrorText } from '../../content/message.tsx';
import { Button, IconButton } from '../../controls/button.tsx';
import type { DialogProps } from '../dialog.tsx';
import { Modal } from './modal.tsx';

const WIDTHS = { sm: 'w-100', md: 'w-140', lg: 'w-200' };

export default function DialogFrame(props: DialogProps): ReactNode {
  const { title, description, onClose, size = 'sm', children } = props;
  const { confirmLabel, onSubmit, canSubmit = true, isBusy, error, aside, footer } = props;
  return (
    <Modal
      label={title}
      onClose={onClose}
      hasScrim
      className={clsx('top-[14vh] max-h-[76vh] animate-appear', WIDTHS[size])}
    >
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (canSubmit && !isBusy) onSubmit?.();
        }}
      >
        <div className="wrap-anywhere px-4 pt-4 pb-3">
          <p aria-hidden className="pr-8 font-semibold text-lg">
            {title}
          </p>
          {description && <div className="mt-1 text-muted">{description}</div>}
        </div>
        {children && <div className="flex min-h-0 flex-col gap-3 overflow-auto px-4 pt-1 pb-4">{children}</div>}
        {error && <ErrorText className="-mt-1 mb-3 max-h-32 shrink-0 overflow-auto px-4">{error}</ErrorText>}
        {(confirmLabel || footer) && (
          <div className="flex flex-wrap items-center justify-end gap-2 px-4 pt-1 pb-4">
            {aside && <div className="mr-auto flex items-center gap-2">{aside}</div>}
            {footer}
            {confirmLabel && (
              <>
                <Button onClick={onClose}>Cancel</Button>
                <Button type="submit" variant="primary" disabled={!canSubmit} isBusy={isBusy}>
                  {confirmLabel}
                </Button>
              </>
            )}
          </div>
        )}
      </form>
      <IconButton icon={X} label="Close" onClick={onClose} className="absolute top-4 right-3" />
    </Modal>
  );
}
