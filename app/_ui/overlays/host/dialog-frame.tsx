import clsx from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../controls/button.tsx';
import type { DialogProps } from '../dialog.tsx';
import { Modal } from './modal.tsx';

const WIDTHS = { sm: 'w-100', md: 'w-140', lg: 'w-200' };

export default function DialogFrame(props: DialogProps): ReactNode {
  const { title, description, onClose, onSubmit, footer, size = 'sm', children } = props;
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
          onSubmit?.();
        }}
      >
        <div className="wrap-anywhere px-4 pt-4 pb-3">
          <p aria-hidden className="pr-8 font-semibold text-lg">
            {title}
          </p>
          {description && <div className="mt-1 text-muted">{description}</div>}
        </div>
        {children && <div className="flex min-h-0 flex-col gap-3 overflow-auto px-4 pt-1 pb-4">{children}</div>}
        {footer && <div className="flex flex-wrap items-center justify-end gap-2 px-4 pt-1 pb-4">{footer}</div>}
      </form>
      <IconButton icon={X} label="Close" onClick={onClose} className="absolute top-4 right-3" />
    </Modal>
  );
}
