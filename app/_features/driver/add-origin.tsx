import { messageOf } from '@protocol/result.ts';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, Input } from '@/_ui/index.ts';

interface AddOriginProps {
  label: string;
  placeholder: string;
  action: string;
  onAdd(origin: string): Promise<unknown>;
  /** Controls between the field and the button. */
  children?: ReactNode;
}

/** The last row of a list of origins. */
export function AddOrigin({ label, placeholder, action, onAdd, children }: AddOriginProps): ReactNode {
  const [origin, setOrigin] = useState('');
  const [error, setError] = useState<string>();
  const add = (): Promise<void> =>
    onAdd(origin.trim()).then(
      () => setOrigin(''),
      (cause: unknown) => setError(messageOf(cause)),
    );
  return (
    <form
      className="flex flex-wrap items-center gap-2 px-4 py-2.5"
      onSubmit={(event) => {
        event.preventDefault();
        void add();
      }}
    >
      <Input
        aria-label={label}
        placeholder={placeholder}
        className="flex-1 basis-48"
        value={origin}
        isInvalid={error !== undefined}
        onChange={({ target }) => {
          setOrigin(target.value);
          setError(undefined);
        }}
      />
      {children}
      <Button type="submit" icon={Plus} disabled={origin.trim() === ''}>
        {action}
      </Button>
      {error && (
        <p role="alert" className="w-full text-danger text-sm">
          {error}
        </p>
      )}
    </form>
  );
}
