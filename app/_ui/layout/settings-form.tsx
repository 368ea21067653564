import { type ReactNode, useState } from 'react';
import { ErrorText } from '../content/message.tsx';
import { Button } from '../controls/button.tsx';
import { Input } from '../controls/fields.tsx';
import { useSubmit } from '../controls/use-submit.ts';

export interface SettingsFormProps {
  /** The field's accessible name. */
  label: string;
  placeholder: string;
  confirmLabel: string;
  /** The field is emptied when this resolves, and shows why if it rejects. */
  onAdd(text: string): Promise<unknown>;
  /** Controls between the field and the button. */
  children?: ReactNode;
}

/** A row of a `SettingsSection` that adds one item to it. */
export function SettingsForm({ label, placeholder, confirmLabel, onAdd, children }: SettingsFormProps): ReactNode {
  const [text, setText] = useState('');
  const { submit, isBusy, error, clearError } = useSubmit(async () => {
    await onAdd(text.trim());
    // The next one may have been typed meanwhile.
    setText((now) => (now === text ? '' : now));
  });
  return (
    <form
      className="flex flex-wrap items-center gap-2 px-4 py-2.5"
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <Input
        aria-label={label}
        placeholder={placeholder}
        className="flex-1 basis-48"
        value={text}
        isInvalid={error !== undefined}
        onChange={({ target }) => {
          setText(target.value);
          clearError();
        }}
      />
      {children}
      <Button type="submit" isBusy={isBusy} disabled={!text.trim()}>
        {confirmLabel}
      </Button>
      {error && <ErrorText className="w-full">{error}</ErrorText>}
    </form>
  );
}
