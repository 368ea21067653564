import type { ProcessInfo } from '@protocol/processes/process.ts';
import { openPane } from '@/_shell/index.ts';
import type { Tone } from '@/_ui/index.ts';

export const PROCESS_PANE = 'process';

export function statusOf({ status, kind, url, exitCode }: ProcessInfo): { label: string; tone: Tone } {
  switch (status) {
    case 'running':
      return {
        label: kind === 'terminal' ? 'Running in a terminal' : url ? 'Ready' : 'Running',
        tone: url ? 'success' : 'accent',
      };
    case 'stopping':
      return { label: 'Stopping…', tone: 'warning' };
    case 'stopped':
      return { label: 'Stopped', tone: 'neutral' };
    case 'exited':
      return { label: 'Finished', tone: 'neutral' };
    case 'crashed':
      return { label: `Exited with code ${exitCode}`, tone: 'danger' };
  }
}

/** Shows a process's output, or the terminal in which it runs. */
export function showProcess({ processId, name, kind }: ProcessInfo): void {
  void openPane({
    kind: kind === 'terminal' ? 'terminal' : PROCESS_PANE,
    key: processId,
    title: name,
    placement: 'bottom',
  });
}
