import { isAlive } from '@protocol/processes/process-status.ts';
import { create } from 'zustand';
import { call } from '@/_client/index.ts';
import { runCommand } from '@/_shell/index.ts';
import { choose, quickPick, toast } from '@/_ui/index.ts';

export type OpenDialog =
  { type: 'configurations'; projectId: string } | { type: 'new-project'; source: 'static' | 'clone' };

export const useDialog = create<{ dialog?: OpenDialog | undefined }>(() => ({}));

export function editConfigurations(projectId: string): void {
  useDialog.setState({ dialog: { type: 'configurations', projectId } });
}

/** Asks which of the project's configurations and scripts to run. */
export async function pickAndRun(projectId: string): Promise<void> {
  const { configurations } = await call('project_inspect', { projectId });
  if (configurations.length === 0) return editConfigurations(projectId);
  const groups = { saved: 'Saved', server: 'Dev servers', script: 'Scripts' };
  const items = Object.entries(groups).flatMap(([source, group]) =>
    configurations
      .filter((each) => each.source === source)
      .map(({ name, script, command }) => ({ value: name, label: name, detail: script ?? command, group })),
  );
  const name = await quickPick({ placeholder: 'Run a configuration or script', items });
  if (name) await run(projectId, name);
}

/** Runs a configuration, or the default one, first offering to install what it lacks. */
export async function run(projectId: string, wanted?: string): Promise<void> {
  const { configurations, defaultName, problems } = await call('project_inspect', { projectId });
  const configuration = configurations.find(({ name }) => name === (wanted ?? defaultName));
  const [problem] = problems;
  if (!configuration && problem) return showProblem(problem);
  if (!configuration) return pickAndRun(projectId);
  const install =
    configuration.install !== undefined &&
    (await choose({
      title: 'Install dependencies first?',
      description: `Some of the project's dependencies are missing. This runs ${configuration.install}.`,
      choices: [
        { value: false, label: 'Run without' },
        { value: true, label: 'Install and run', variant: 'primary' },
      ],
    }));
  if (install !== undefined) await call('project_run', { projectId, name: configuration.name, install });
}

export function showProblem({ path, message }: { path: string; message: string }): void {
  toast(message, { tone: 'warning', action: { label: 'Open it', run: () => runCommand('editor.open', { path }) } });
}

/** Stops or restarts all that Run has started in the project. */
export async function applyToRunning(projectId: string, tool: 'process_stop' | 'process_restart'): Promise<void> {
  const { processes } = await call('process_list', { projectId });
  const running = processes.filter((info) => info.kind === 'run' && isAlive(info));
  await Promise.all(running.map(({ processId }) => call(tool, { processId })));
}
