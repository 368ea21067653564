import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useItem } from '@/_client/index.ts';
import { Button, CopyLine, confirm, Dialog, formatRelativeTime, prompt, SettingsRow, tryTo } from '@/_ui/index.ts';

interface NewCredentialProps {
  label: string;
  /** Makes it, and returns what to show by label. */
  create(name: string): Promise<Record<string, string>>;
}

/** A button that asks for a name, makes a token or key, and shows it for the only time. */
export function NewCredential({ label, create }: NewCredentialProps): ReactNode {
  const [fields, setFields] = useState<Record<string, string>>();
  const close = (): void => setFields(undefined);
  const add = async (): Promise<void> => {
    const name = await prompt({
      title: label,
      label: 'Name',
      placeholder: 'What will use it',
      confirmLabel: 'Create',
    });
    if (name) setFields(await create(name));
  };
  return (
    <>
      <Button icon={Plus} onClick={() => tryTo('make it', add)}>
        {label}
      </Button>
      {fields && (
        <Dialog
          size="md"
          title="Copy this now"
          description="Berth keeps only a hash of it, so it cannot be shown again."
          onClose={close}
          footer={
            <Button variant="primary" onClick={close}>
              Done
            </Button>
          }
        >
          {Object.entries(fields).map(([name, text]) => (
            <div key={name}>
              <p className="mb-1.5 font-medium text-muted text-sm">{name}</p>
              <CopyLine name={name} text={text} />
            </div>
          ))}
        </Dialog>
      )}
    </>
  );
}

interface CredentialRowProps {
  credential: { name: string; projectId: string | null; createdAt: number };
  revoke(): Promise<unknown>;
  children?: ReactNode;
}

export function CredentialRow({
  credential: { name, projectId, createdAt },
  revoke,
  children,
}: CredentialRowProps): ReactNode {
  const project = useItem('projects', projectId ?? '');
  const askAndRevoke = async (): Promise<void> => {
    const description = 'It stops working, and its connections end at once.';
    if (await confirm({ title: `Revoke ${name}?`, description, confirmLabel: 'Revoke', isDanger: true }))
      await revoke();
  };
  return (
    <SettingsRow
      title={name}
      description={[`Added ${formatRelativeTime(createdAt)}`, project?.name].filter(Boolean).join(' · ')}
    >
      {children}
      <Button aria-label={`Revoke ${name}`} onClick={() => tryTo('revoke it', askAndRevoke)}>
        Revoke…
      </Button>
    </SettingsRow>
  );
}
