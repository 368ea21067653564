import { messageOf } from '@protocol/result.ts';
import { type ReactNode, useState } from 'react';
import { Button } from '../controls/button.tsx';
import { Dialog, type DialogProps } from './dialog.tsx';

interface Props extends Omit<DialogProps, 'onSubmit' | 'footer'> {
  confirmLabel: string;
  /** The dialog closes when this resolves, and shows why if it rejects. */
  onSave(): Promise<unknown>;
}

/** A dialog of `Field`s. */
export function FormDialog({ confirmLabel, onSave, children, ...rest }: Props): ReactNode {
  const [error, setError] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const save = async (): Promise<void> => {
    if (isBusy) return;
    setError(undefined);
    setBusy(true);
    try {
      await onSave();
      rest.onClose();
    } catch (failure) {
      setError(messageOf(failure));
      setBusy(false);
    }
  };
  const footer = (
    <>
      <Button onClick={rest.onClose}>Cancel</Button>
      <Button type="submit" variant="primary" isBusy={isBusy}>
        {confirmLabel}
      </Button>
    </>
  );
  return (
    <Dialog {...rest} onSubmit={save} footer={footer}>
      <div className="flex flex-col gap-3">
        {children}
        {error && (
          <p role="alert" className="wrap-anywhere whitespace-pre-line text-danger text-sm">
            {error}
          </p>
        )}
      </div>
    </Dialog>
  );
}
