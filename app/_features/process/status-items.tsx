import type { ProcessInfo } from '@protocol/processes/process.ts';
import { isAlive } from '@protocol/processes/process-status.ts';
import { Activity, CircleStop, Globe, RadioTower, ScrollText } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { runCommand, StatusItem } from '@/_shell/index.ts';
import { Menu, type MenuEntry, toast } from '@/_ui/index.ts';
import { showProcess, statusOf } from './status.ts';

const TOAST_LINES = 4;

/** Tells of each run that fails while this window is open. */
function useCrashNotices(processes: ProcessInfo[] | undefined): void {
  const alive = useRef(new Set<string>());
  useEffect(() => {
    for (const info of processes ?? []) {
      if (info.status !== 'crashed' || info.kind !== 'run' || !alive.current.has(info.processId)) continue;
      toast(`${info.name} exited with code ${info.exitCode}`, {
        id: info.processId,
        tone: 'danger',
        description: info.lastLines?.filter(Boolean).slice(-TOAST_LINES).join('\n'),
        action: { label: 'Show output', run: () => showProcess(info) },
      });
    }
    alive.current = new Set(processes?.filter(isAlive).map(({ processId }) => processId));
  }, [processes]);
}

function entryOf(info: ProcessInfo): MenuEntry {
  const { processId, name, url } = info;
  return {
    label: `${name} · ${statusOf(info).label}`,
    items: [
      {
        label: info.kind === 'terminal' ? 'Show terminal' : 'Show output',
        icon: ScrollText,
        run: () => showProcess(info),
      },
      url !== undefined && { label: 'Open page', icon: Globe, run: () => runCommand('browser.open', { url }) },
      isAlive(info)
        ? { label: 'Stop', icon: CircleStop, run: () => call('process_stop', { processId }) }
        : { label: 'Remove from list', run: () => call('process_remove', { processId }) },
    ],
  };
}

function ProjectItems({ projectId }: { projectId: string }): ReactNode {
  const processes = useCollection('processes', projectId);
  const ports = useCollection('ports', projectId) ?? [];
  useCrashNotices(processes);
  const listed = processes?.filter((info) => isAlive(info) || info.kind === 'run') ?? [];
  const running = listed.filter(isAlive).length;
  const crashed = listed.filter(({ status }) => status === 'crashed').length;
  const portEntries = ports.map(({ url, program }) => ({
    label: `${url} · ${program}`,
    icon: Globe,
    run: () => runCommand('browser.open', { url }),
  }));
  return (
    <>
      {running + crashed > 0 && (
        <Menu items={() => listed.map(entryOf)}>
          <StatusItem icon={Activity} tooltip="Processes" tone={running === 0 ? 'danger' : undefined}>
            {[running && `${running} running`, crashed && `${crashed} failed`].filter(Boolean).join(', ')}
          </StatusItem>
        </Menu>
      )}
      {ports.length > 0 && (
        <Menu items={portEntries}>
          <StatusItem icon={RadioTower} tooltip="Listening ports">
            {ports.length > 3
              ? `${ports.length} ports`
              : `${ports.length > 1 ? 'Ports' : 'Port'} ${ports.map(({ port }) => port).join(', ')}`}
          </StatusItem>
        </Menu>
      )}
    </>
  );
}

export function ProcessItems({ projectId }: { projectId: string | null }): ReactNode {
  return projectId && <ProjectItems projectId={projectId} />;
}
