import type { ReactNode } from 'react';
import { call } from '@/_client/index.ts';
import { runCommand } from '@/_shell/index.ts';
import { Button, confirm, formatCount, SettingsRow, SettingsSection, toast, tryTo } from '@/_ui/index.ts';

async function clear(): Promise<void> {
  if (
    !(await confirm({
      title: 'Clear the audit log?',
      description: 'This cannot be undone.',
      confirmLabel: 'Clear',
      isDanger: true,
    }))
  )
    return;
  toast(`Deleted ${formatCount((await call('audit_clear', {})).deleted, 'record')}`);
}

export default function AuditSettings(): ReactNode {
  return (
    <SettingsSection
      title="Recorded calls"
      description="Every call by you, a script or an agent, with no keystrokes, file text or keys."
    >
      <SettingsRow title="Review calls" description="Filter by caller, tool and outcome.">
        <Button onClick={() => runCommand('audit.open')}>Show audit log</Button>
      </SettingsRow>
      <SettingsRow title="Delete all records" description="The clearing itself is recorded.">
        <Button onClick={() => tryTo('clear the audit log', clear)}>Clear…</Button>
      </SettingsRow>
    </SettingsSection>
  );
}
