import type { WorkerStep } from '@protocol/agents/agents.ts';
import { CircleCheck, CircleDashed, CircleSlash, CircleStop, CircleX, Network } from 'lucide-react';
import type { ReactNode } from 'react';
import { Spinner } from '@/_ui/index.ts';
import { openConversation } from '../open.ts';

const LOOKS: Record<WorkerStep['status'], { word: string; icon: ReactNode }> = {
  waiting: { word: 'Waiting', icon: <CircleDashed className="size-3.5 text-faint" /> },
  running: { word: 'Working', icon: <Spinner className="size-3.5 text-accent-text" /> },
  done: { word: 'Done', icon: <CircleCheck className="size-3.5 text-success" /> },
  failed: { word: 'Failed', icon: <CircleX className="size-3.5 text-danger" /> },
  skipped: { word: 'Skipped', icon: <CircleSlash className="size-3.5 text-warning" /> },
  stopped: { word: 'Stopped', icon: <CircleStop className="size-3.5 text-faint" /> },
};

interface Props {
  steps: WorkerStep[];
  isRunning: boolean;
}

function Step({ step, steps, isRunning }: Props & { step: WorkerStep }): ReactNode {
  const { id, after, task, model, agentId } = step;
  // A crash leaves the steps as they were last stored.
  const isCutOff = !isRunning && (step.status === 'waiting' || step.status === 'running');
  const { word, icon } = LOOKS[isCutOff ? 'stopped' : step.status];
  const note = isCutOff ? '' : step.note;
  return (
    <li>
      <button
        type="button"
        disabled={!agentId}
        onClick={() => agentId && openConversation(agentId, id)}
        className="flex w-full gap-2 rounded-md px-1.5 py-1 text-left text-sm enabled:hover:bg-hover"
      >
        <span className="mt-0.5">{icon}</span>
        <span className="flex min-w-0 flex-1 flex-col">
          <span className="flex gap-2">
            <span className="truncate font-medium">{id}</span>
            <span className="min-w-0 flex-1 truncate text-faint">
              {model}
              {after.length > 1 && `, after ${after.join(' and ')}`}
            </span>
            <span className="text-muted">{word}</span>
          </span>
          <span className="truncate text-muted">{task}</span>
          {note && (
            <span className={step.status === 'failed' ? 'wrap-anywhere text-danger' : 'text-faint'}>{note}</span>
          )}
        </span>
      </button>
      <Branch parent={id} steps={steps} isRunning={isRunning} />
    </li>
  );
}

/** Each step stands under the last one that it needs. */
function Branch({ parent, ...props }: Props & { parent: string | undefined }): ReactNode {
  const children = props.steps.filter(({ after }) => after.at(-1) === parent);
  if (children.length === 0) return null;
  return (
    <ul className={parent ? 'ml-3 border-l pl-1.5' : 'p-1'}>
      {children.map((step) => (
        <Step key={step.id} step={step} {...props} />
      ))}
    </ul>
  );
}

export function WorkerTree({ steps, isRunning }: Props): ReactNode {
  return (
    <section aria-label="Workers" className="divide-y overflow-hidden rounded-lg border">
      <p className="flex h-7 items-center gap-2 px-2.5 text-sm">
        <Network className="size-3.5 text-faint" />
        <span className="flex-1 font-medium">Workers</span>
        <span className="text-faint tabular-nums">
          {steps.filter(({ status }) => status === 'done').length} of {steps.length} done
        </span>
      </p>
      <Branch parent={undefined} steps={steps} isRunning={isRunning} />
    </section>
  );
}
