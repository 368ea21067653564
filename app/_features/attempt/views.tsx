import type { Attempt } from '@protocol/agents/attempts.ts';
import { BROWSER_PANE } from '@protocol/browser/browser.ts';
import { MARKS } from '@protocol/git/git.ts';
import { isAlive } from '@protocol/processes/process-status.ts';
import { FileDiff, FlaskConical, Globe } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { call, useCollection, useItem } from '@/_client/index.ts';
import { contributions, type PaneProps } from '@/_shell/index.ts';
import {
  Boundary,
  Button,
  DiffView,
  EmptyState,
  ErrorState,
  Loading,
  ScrollRegion,
  Toolbar,
  ToolbarTitle,
  toast,
  tryTo,
} from '@/_ui/index.ts';
import { ChangeMark, useLiveQuery } from '../checkpoint/index.ts';

export interface ViewProps extends Pick<PaneProps, 'pane' | 'isVisible'> {
  attempt: Attempt;
  isBusy: boolean;
}

const MAX_FILES_SHOWN = 100;

function Printed({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <ScrollRegion label={label} className="wrap-anywhere flex-1 whitespace-pre-wrap p-3 font-mono text-sm">
      {text}
    </ScrollRegion>
  );
}

async function startApp(agentId: string): Promise<void> {
  if ((await call('attempt_start_app', { agentId })).processId) return;
  toast('There is no app to run', {
    description: 'The project has no dev or start script, and no saved run configuration.',
  });
}

/** The attempt's own tab, live, drawn by the browser's pane. */
export function AppView({ attempt, pane, isVisible }: ViewProps): ReactNode {
  const { agentId, worktreeProjectId, processId, tabId, phase } = attempt;
  const server = useItem('processes', processId ?? '', worktreeProjectId);
  const spaceId = useCollection('spaces')?.find(({ projectId }) => projectId === worktreeProjectId)?.spaceId;
  const Tab = contributions('panes').find(({ kind }) => kind === BROWSER_PANE)?.component;
  if (server?.url && tabId && spaceId && Tab) {
    const shown = { pane: { ...pane, kind: BROWSER_PANE, key: tabId, spaceId }, projectId: worktreeProjectId };
    return (
      <Boundary>
        <Tab key={tabId} {...shown} isVisible={isVisible} isActive={false} reveal={undefined} focusRequest={0} />
      </Boundary>
    );
  }
  if (phase === 'preparing') return <Loading label="Copying dependencies…" />;
  if (phase === 'testing') return <Loading label="The app starts again after the tests…" />;
  if (server && isAlive(server) && !server.url) return <Loading label="Starting the app…" />;
  const hasCrashed = server?.status === 'crashed';
  return (
    <>
      <EmptyState
        icon={Globe}
        tone={hasCrashed ? 'danger' : 'neutral'}
        title={hasCrashed ? 'The app crashed' : 'No app is shown'}
      >
        <Button onClick={() => tryTo('start the app', startApp(agentId))}>Start the app</Button>
      </EmptyState>
      {hasCrashed && <Printed label="Its last output" text={server.lastLines?.join('\n') ?? ''} />}
    </>
  );
}

export function ChangesView({ attempt, isVisible, isBusy }: ViewProps): ReactNode {
  const { agentId, worktreeProjectId: projectId } = attempt;
  const { data, error, reload } = useLiveQuery('attempt_diff', { agentId }, { projectId, isVisible });
  useEffect(() => {
    if (!isBusy) reload();
  }, [isBusy, reload]);
  if (error) return <ErrorState title="Could not read the changes" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  if (data.files.length === 0) return <EmptyState icon={FileDiff} title={isBusy ? 'No changes yet' : 'No changes'} />;
  // A file that became a link, or the reverse, has two parts under one heading.
  const parts = new Map<string, string>();
  for (const part of data.patch.split(/^(?=diff --git )/m)) {
    const [heading = ''] = part.split('\n', 1);
    parts.set(heading, (parts.get(heading) ?? '') + part);
  }
  const sections = [...parts.values()];
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      {data.files.slice(0, MAX_FILES_SHOWN).map(({ path, change }, index) => (
        <section key={path} aria-label={path} className="border-b">
          <p className="sticky top-0 flex h-7 items-center gap-2 border-b bg-panel px-3 text-sm">
            <span className="flex-1 truncate font-medium">{path}</span>
            <ChangeMark mark={MARKS[change]} />
          </p>
          <DiffView diff={sections[index] ?? ''} />
        </section>
      ))}
      {(data.truncated || data.files.length > MAX_FILES_SHOWN) && (
        <p className="p-3 text-muted text-sm">
          There is more. Open the attempt's space to see all {data.files.length} files.
        </p>
      )}
    </div>
  );
}

export function TestsView({ attempt: { agentId, tests, phase }, isBusy }: ViewProps): ReactNode {
  if (phase === 'testing') return <Loading label="Running the tests…" />;
  const button = (
    <Button size="sm" disabled={isBusy} onClick={() => tryTo('run the tests', call('attempt_test', { agentId }))}>
      Run the tests
    </Button>
  );
  if (!tests || tests.status === 'none') {
    const words = tests
      ? { title: 'No test command', description: 'Add a test script, or a run configuration named test.' }
      : { title: 'Not run yet', description: 'Tests run by themselves after a turn in Auto mode.' };
    return (
      <EmptyState icon={FlaskConical} {...words}>
        {button}
      </EmptyState>
    );
  }
  return (
    <>
      <Toolbar>
        <ToolbarTitle>
          <code className="text-sm">{tests.command}</code>
        </ToolbarTitle>
        {button}
      </Toolbar>
      <Printed label="Test output" text={tests.output} />
    </>
  );
}
