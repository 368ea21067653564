import { isAlive } from '@protocol/processes/process-status.ts';
import { ChevronDown, CircleStop, ListVideo, Play, RotateCw, Settings2, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useChannel, useCollection, useQuery } from '@/_client/index.ts';
import { runCommand, useShortcut } from '@/_shell/index.ts';
import { Button, Dot, IconButton, Menu, type MenuEntry } from '@/_ui/index.ts';
import { showProcess, statusOf } from '../process/index.tsx';
import { showProblem } from './actions.ts';

const MAX_IN_MENU = 12;

function ProjectRunButton({ projectId }: { projectId: string }): ReactNode {
  const { data: details, reload } = useQuery('project_inspect', { projectId });
  const running = useCollection('processes', projectId)?.filter((info) => info.kind === 'run' && isAlive(info)) ?? [];
  const [runKeys, stopKeys, restartKeys] = [
    useShortcut('run.start'),
    useShortcut('run.stop'),
    useShortcut('run.restart'),
  ];
  useChannel('configurationChanges', projectId, ({ type }) => type === 'events' && reload());
  const { path, message } = details?.problems[0] ?? {};
  useEffect(() => {
    if (path && message) showProblem({ path, message });
  }, [path, message]);

  const { configurations = [], frameworks = [], packageManager, defaultName } = details ?? {};
  const current = running.find(({ name }) => name === defaultName);
  const defaultCommand = configurations.find(({ name }) => name === defaultName)?.command;
  const kind = [...frameworks, packageManager].filter(Boolean).join(' · ');
  const entries: MenuEntry[] = [
    kind !== '' && { heading: kind },
    ...configurations.slice(0, MAX_IN_MENU).map(({ name }) => ({
      label: name,
      icon: Play,
      keys: name === defaultName ? runKeys : undefined,
      run: () => runCommand('run.start', { name }),
    })),
    configurations.length > MAX_IN_MENU && {
      label: 'All scripts…',
      icon: ListVideo,
      run: () => runCommand('run.pick'),
    },
    'separator',
    { label: 'Edit configurations…', icon: Settings2, run: () => runCommand('run.configure') },
  ];
  return (
    // The project's files may have changed since they were last read.
    <div className="flex items-center gap-0.5" onPointerEnter={reload} onFocusCapture={reload}>
      {running.length > 0 && (
        <>
          <IconButton icon={RotateCw} label="Restart" keys={restartKeys} onClick={() => runCommand('run.restart')} />
          <IconButton icon={CircleStop} label="Stop" keys={stopKeys} onClick={() => runCommand('run.stop')} />
        </>
      )}
      <Button
        size="sm"
        variant={current ? 'secondary' : 'primary'}
        icon={current ? undefined : message ? TriangleAlert : Play}
        data-tip={current ? 'Show its output' : (message ?? defaultCommand ?? 'Choose what to run')}
        data-tip-keys={current ? undefined : runKeys}
        onClick={() => (current ? showProcess(current) : runCommand('run.start'))}
      >
        {current && <Dot tone={statusOf(current).tone} />}
        <span className="max-w-32 truncate">{current?.name ?? 'Run'}</span>
      </Button>
      <Menu items={entries} align="end">
        <IconButton icon={ChevronDown} label="Choose what to run" />
      </Menu>
    </div>
  );
}

export function RunButton({ projectId }: { projectId: string | null }): ReactNode {
  return projectId && <ProjectRunButton key={projectId} projectId={projectId} />;
}
