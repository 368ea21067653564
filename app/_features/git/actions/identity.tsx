import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { askInDialog, Checkbox, Field, FormDialog, Input } from '@/_ui/index.ts';

function IdentityDialog({ projectId, onDone }: { projectId: string; onDone(isSet: boolean): void }): ReactNode {
  const [name, setName] = useState('');
  const [email, setEmail] = useState('');
  const [global, setGlobal] = useState(false);
  const save = async (): Promise<void> => {
    await call('git_set_identity', { projectId, name: name.trim(), email: email.trim(), global });
    onDone(true);
  };
  return (
    <FormDialog
      title="Who makes these commits?"
      description="Git writes this into each commit."
      confirmLabel="Save"
      canSubmit={Boolean(name.trim() && email.trim())}
      onSave={save}
      onClose={() => onDone(false)}
    >
      <Field label="Your name">
        <Input value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <Field label="Your email">
        <Input placeholder="you@example.com" value={email} onChange={({ target }) => setEmail(target.value)} />
      </Field>
      <Checkbox label="Use it in all repositories" checked={global} onChange={setGlobal} />
    </FormDialog>
  );
}

/** Resolves to whether it was set. */
export async function setIdentity(projectId: string): Promise<boolean> {
  return (await askInDialog<boolean>((answer) => <IdentityDialog projectId={projectId} onDone={answer} />)) ?? false;
}
