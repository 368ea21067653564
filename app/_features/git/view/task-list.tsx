import Anser from 'anser';
import clsx from 'clsx';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton, Progress, Spinner } from '@/_ui/index.ts';
import { dismissTask, type Task, useTasks } from '../actions/tasks.ts';

function TaskCard({ taskId, label, controller, progress, output, hasFailed }: Task): ReactNode {
  const Glyph = controller ? Spinner : hasFailed ? CircleAlert : CircleCheck;
  const fraction = progress?.total ? (progress.done ?? 0) / progress.total : undefined;
  return (
    <div
      role={hasFailed ? 'alert' : 'status'}
      className={clsx(
        'mx-2 mb-2 shrink-0 overflow-hidden rounded-md border bg-surface',
        controller && 'animate-appear-late',
      )}
    >
      <div className="flex h-7 items-center gap-1.5 pr-1 pl-2 text-sm">
        <Glyph className={clsx('size-3.5', controller ? 'text-faint' : hasFailed ? 'text-danger' : 'text-success')} />
        <span className="min-w-0 flex-1 truncate font-medium">
          {controller ? `${progress?.message ?? label}…` : `${label} ${hasFailed ? 'failed' : 'done'}`}
        </span>
        <IconButton
          size="xs"
          icon={X}
          label={controller ? `Cancel ${label.toLowerCase()}` : 'Dismiss'}
          onClick={() => (controller ? controller.abort() : dismissTask(taskId))}
        />
      </div>
      {controller && <Progress label={label} value={fraction} />}
      {output && (
        // A reversed column stays scrolled to its end as output comes.
        <div
          className={clsx(
            'flex max-h-48 overflow-y-auto border-t bg-inset',
            controller ? 'flex-col-reverse' : 'flex-col',
          )}
        >
          <pre className="wrap-anywhere whitespace-pre-wrap p-2 font-mono text-xs">
            {Anser.ansiToText(output).trim()}
          </pre>
        </div>
      )}
    </div>
  );
}

export function TaskList({ projectId }: { projectId: string }): ReactNode {
  const { tasks } = useTasks();
  return tasks.filter((task) => task.projectId === projectId).map((task) => <TaskCard key={task.taskId} {...task} />);
}
