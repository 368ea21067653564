import type { ProcessInfo } from '@protocol/processes/process.ts';
import { isAlive } from '@protocol/processes/process-status.ts';
import { CircleStop, Globe, Play, RotateCw, ScrollText, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useCollection, useItem } from '@/_client/index.ts';
import { GonePane, type PaneProps, runCommand } from '@/_shell/index.ts';
import { Boundary, Button, Dot, IconButton, Loading, TONE_TEXT, Toolbar, tryTo } from '@/_ui/index.ts';
import { OutputView } from '../terminal/index.ts';
import { statusOf } from './status.ts';

function Controls({ info }: { info: ProcessInfo }): ReactNode {
  const { processId, name, kind, status } = info;
  if (!isAlive(info)) {
    return (
      kind === 'run' && <IconButton icon={Play} label="Run again" onClick={() => runCommand('run.start', { name })} />
    );
  }
  return (
    <>
      {kind === 'run' && (
        <IconButton
          icon={RotateCw}
          label="Restart"
          onClick={() => tryTo(`restart ${name}`, call('process_restart', { processId }))}
        />
      )}
      <IconButton
        icon={CircleStop}
        label="Stop"
        disabled={status === 'stopping'}
        onClick={() => tryTo(`stop ${name}`, call('process_stop', { processId }))}
      />
    </>
  );
}

export default function ProcessPane({ pane, projectId, isVisible, focusRequest }: PaneProps): ReactNode {
  const processId = pane.key;
  const info = useItem('processes', processId, projectId ?? '');
  const ports = useCollection('ports', projectId ?? '')?.filter((port) => port.processId === processId) ?? [];
  const [findRequest, setFindRequest] = useState(0);
  if (info === undefined) return <Loading />;
  if (info === null) {
    return (
      <GonePane
        paneId={pane.paneId}
        icon={ScrollText}
        title="This output is no longer kept"
        description="Berth keeps the output of the latest commands only."
      />
    );
  }
  const { label, tone } = statusOf(info);
  return (
    <div className="flex h-full flex-col">
      <Toolbar>
        <output
          className={`flex shrink-0 items-center gap-2 px-1.5 text-sm ${tone === 'danger' ? TONE_TEXT.danger : 'text-muted'}`}
        >
          <Dot tone={tone} />
          {label}
          {info.startedBy && <span className="text-faint">started by {info.startedBy}</span>}
        </output>
        <div className="flex min-w-0 flex-1 gap-1 overflow-x-auto">
          {ports.map(({ url }) => (
            <Button
              key={url}
              size="sm"
              variant="ghost"
              icon={Globe}
              data-tip="Open in a browser tab"
              onClick={() => runCommand('browser.open', { url })}
            >
              {url.replace(/^http:\/\/|\/$/g, '')}
            </Button>
          ))}
        </div>
        <IconButton icon={Search} label="Find" keys="Mod+F" onClick={() => setFindRequest(findRequest + 1)} />
        <Controls info={info} />
      </Toolbar>
      <Boundary>
        <OutputView
          key={info.startedAt}
          label={`Output of ${info.name}`}
          ticket={() => call('process_attach', { processId })}
          folder={info.folder ?? ''}
          {...{ projectId, isVisible, focusRequest, findRequest }}
        />
      </Boundary>
    </div>
  );
}
