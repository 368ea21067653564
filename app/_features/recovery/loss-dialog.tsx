import type { Collections } from '@api';
import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Button, Dialog, formatRelativeTime, tryTo } from '@/_ui/index.ts';

export default function LossDialog({
  loss: { movedTo, backupAt, restoring },
}: {
  loss: Collections['losses'];
}): ReactNode {
  const [isOpen, setOpen] = useState(true);
  const close = (): void => setOpen(false);
  if (!isOpen) return null;
  if (restoring) {
    return (
      <Dialog
        title="Restart Berth to finish"
        description="The backup takes the database's place at the next start. Stop Berth, then start it as you usually do."
        onClose={close}
        footer={
          <Button variant="primary" onClick={() => tryTo('stop Berth', call('app_stop', {}))}>
            Stop Berth
          </Button>
        }
      />
    );
  }
  return (
    <Dialog
      size="md"
      title="Berth's database was corrupt"
      description="Your project files are untouched. Settings, grants, site rules and conversations were in the database, so agents and model calls are blocked until you choose how to go on."
      onClose={close}
      footer={
        <>
          <Button onClick={() => tryTo('go on', call('recovery_accept', {}))}>Go on without them</Button>
          {backupAt !== null && (
            <Button
              autoFocus
              variant="primary"
              onClick={() => tryTo('restore the backup', call('recovery_restore', {}))}
            >
              Restore the backup from {formatRelativeTime(backupAt)}
            </Button>
          )}
        </>
      }
    >
      <p className="wrap-anywhere text-muted text-sm">
        The damaged file is kept as <code className="font-mono">{movedTo}</code>
      </p>
    </Dialog>
  );
}
