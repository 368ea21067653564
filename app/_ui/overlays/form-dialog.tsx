import type { ReactNode } from 'react';
import { useSubmit } from '../controls/use-submit.ts';
import { Dialog, type DialogProps } from './dialog.tsx';

interface Props extends Omit<DialogProps, 'onSubmit' | 'isBusy' | 'error' | 'footer'> {
  confirmLabel: string;
  /** The dialog closes when this resolves, and shows why if it rejects. */
  onSave(): unknown;
}

/** A dialog of `Field`s. */
export function FormDialog({ onSave, ...rest }: Props): ReactNode {
  const { submit, isBusy, error } = useSubmit(async () => {
    await onSave();
    rest.onClose();
  });
  return <Dialog {...rest} onSubmit={submit} isBusy={isBusy} error={error} />;
}
