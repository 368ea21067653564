import type { ToolInput } from '@api';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useQuery } from '@/_client/index.ts';
import {
  Button,
  capitalize,
  confirm,
  formatBytes,
  IconButton,
  SettingsRow,
  SettingsSection,
  toast,
  tryTo,
} from '@/_ui/index.ts';
import { QueryView } from './query-view.tsx';

interface Pruning {
  part: ToolInput<'app_prune'>['part'];
  label: string;
  /** What is lost. Without it, nothing is, and nothing is asked. */
  warning?: string;
}

const DESCRIPTIONS: Record<string, string> = {
  database: 'Settings, spaces, conversations and the audit log.',
  logs: 'What the server has reported.',
  backups: 'Daily copies of the database, and those from before upgrades.',
  downloads: 'Files that browser tabs have saved.',
  trash: 'Files deleted from projects, which can still be restored.',
  checkpoints: 'Snapshots of projects. Their limits are in Settings.',
  worktrees: 'Separate working copies of projects. Remove them in the Git view.',
  history: 'Earlier versions of files, for their local history.',
  knowledge: 'Reference documents, and the search index.',
  plugins: 'Installed plugins.',
  skills: 'Your skills for all projects.',
  templates: 'Installed copies that make a new project instant.',
  language: 'Working files of language servers.',
  acp: 'Outside agents and their working files.',
  uploads: 'Files on their way into a project or a page.',
  git: 'Working files for git.',
  shell: 'Start-up scripts for terminals.',
  bin: 'The berth command, as terminals see it.',
  other: 'Small files that the server keeps beside the database.',
  profiles: 'Browser cookies, site data and caches.',
};

const PRUNINGS: Pruning[] = [
  { part: 'database', label: 'Compact' },
  { part: 'logs', label: 'Clear', warning: 'The server’s log will be deleted.' },
  { part: 'backups', label: 'Prune', warning: 'Every backup but the newest daily one will be deleted.' },
  { part: 'downloads', label: 'Clear', warning: 'Every file that a browser tab has downloaded will be deleted.' },
  { part: 'trash', label: 'Empty', warning: 'Files deleted from your projects can no longer be restored.' },
];

function PruneButton({ pruning: { part, label, warning }, onDone }: { pruning: Pruning; onDone(): void }): ReactNode {
  const [isBusy, setBusy] = useState(false);
  const title = `${label} ${part}`;
  const prune = async (): Promise<void> => {
    if (warning && !(await confirm({ title: `${title}?`, description: warning, confirmLabel: label, isDanger: true })))
      return;
    setBusy(true);
    const pruned = await tryTo(title.toLowerCase(), call('app_prune', { part }));
    if (pruned) toast(`Freed ${formatBytes(pruned.freedBytes)}`, { tone: 'success' });
    setBusy(false);
    onDone();
  };
  return (
    <Button aria-label={title} isBusy={isBusy} onClick={prune} className="w-full">
      {label}
    </Button>
  );
}

export default function StorageSection(): ReactNode {
  const storage = useQuery('app_storage', {});
  return (
    <QueryView query={storage}>
      {({ home, parts, tables }) => (
        <div className="overflow-y-auto">
          <div className="mx-auto max-w-190 px-6 pt-6">
            <SettingsSection
              title={`Data folder: ${formatBytes(parts.reduce((sum, { bytes }) => sum + bytes, 0))}`}
              description={home}
              actions={<IconButton icon={RefreshCw} label="Measure again" onClick={storage.reload} />}
            >
              {parts.map(({ name, bytes }) => {
                const pruning = PRUNINGS.find(({ part }) => part === name);
                return (
                  <SettingsRow key={name} title={capitalize(name)} description={DESCRIPTIONS[name]}>
                    <span className="text-muted tabular-nums">{formatBytes(bytes)}</span>
                    <span className="ml-2 flex w-21">
                      {pruning && bytes > 0 && <PruneButton pruning={pruning} onDone={storage.reload} />}
                    </span>
                  </SettingsRow>
                );
              })}
            </SettingsSection>
            <SettingsSection title="Database tables" description="With their indexes.">
              {tables.map(({ name, bytes }) => (
                <div key={name} className="flex h-8 items-center justify-between px-4">
                  {name}
                  <span className="text-muted tabular-nums">{formatBytes(bytes)}</span>
                </div>
              ))}
            </SettingsSection>
          </div>
        </div>
      )}
    </QueryView>
  );
}
