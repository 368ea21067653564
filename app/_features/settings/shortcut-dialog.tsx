import { shortcutProblem } from '@protocol/workbench/shortcuts.ts';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { type Command, canonicalKeys, contributions, fullTitle, keysOf, keysOfEvent } from '@/_shell/index.ts';
import { Button, Dialog, formatKeys, Input } from '@/_ui/index.ts';

/** The dialog's own keys. */
const NOT_RECORDED = ['Enter', 'Escape', 'Tab', 'Shift+Tab'];

interface ShortcutDialogProps {
  command: Command;
  onSave(keys: string[]): void;
  onClose(): void;
}

export function ShortcutDialog({ command, onSave, onClose }: ShortcutDialogProps): ReactNode {
  const [keys, setKeys] = useState<string>();
  const problem = keys && shortcutProblem(keys);
  const rivals = contributions('commands').filter(
    (other) => other !== command && keysOf(other).some((each) => canonicalKeys(each) === keys),
  );
  const record = (event: KeyboardEvent): void => {
    const pressed = keysOfEvent(event.nativeEvent);
    if (!pressed || NOT_RECORDED.includes(pressed)) return;
    event.preventDefault();
    setKeys(pressed);
  };

  return (
    <Dialog
      title={fullTitle(command)}
      description="Press the new shortcut, then Enter."
      confirmLabel="Save"
      canSubmit={Boolean(keys) && !problem}
      aside={keysOf(command).length > 0 && <Button onClick={() => onSave([])}>Remove shortcut</Button>}
      onSubmit={() => keys && onSave([keys])}
      onClose={onClose}
    >
      <Input
        readOnly
        data-records-keys
        aria-label="New shortcut"
        placeholder="Waiting for keys…"
        value={keys ? formatKeys(keys) : ''}
        isInvalid={!!problem}
        onKeyDown={record}
        className="h-10! font-medium *:text-center"
      />
      <p role="status" className={problem ? 'text-danger text-sm' : 'text-sm text-warning empty:hidden'}>
        {problem ||
          (rivals.length > 0 &&
            `This is also the shortcut for ${rivals.map((rival) => `“${fullTitle(rival).replace('…', '')}”`).join(' and ')}.`)}
      </p>
    </Dialog>
  );
}
