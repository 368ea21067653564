import type { ReactNode } from 'react';
import { Button, CopyButton, Dialog } from '@/_ui/index.ts';

/** A line to copy. */
export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div className="flex items-center gap-2 rounded-md border bg-inset py-1 pr-1 pl-2.5">
      <code className="wrap-anywhere min-w-0 flex-1 font-mono text-sm">{text}</code>
      <CopyButton text={text} label={`Copy ${label}`} />
    </div>
  );
}

/** Shows a new token, for the only time. */
export function SecretDialog({ fields, onClose }: { fields: Record<string, string>; onClose(): void }): ReactNode {
  return (
    <Dialog
      size="md"
      title="Copy this now"
      description="Berth keeps only a hash of it, so it cannot be shown again."
      onClose={onClose}
      footer={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
    >
      {Object.entries(fields).map(([label, text]) => (
        <div key={label}>
          <p className="mb-1.5 font-medium text-muted text-sm">{label}</p>
          <Copyable label={label} text={text} />
        </div>
      ))}
    </Dialog>
  );
}
