import { failureOf, type ToolProgress } from '@protocol/result.ts';
import { create } from 'zustand';
import type { CallOptions } from '@/_client/index.ts';
import { showView } from '@/_shell/index.ts';

/** A git command that may take long, or what one left to read. */
export interface Task {
  taskId: number;
  projectId: string;
  label: string;
  /** There while it runs. */
  controller: AbortController | undefined;
  progress?: ToolProgress | undefined;
  output: string;
  hasFailed?: boolean;
}

const MAX_OUTPUT_LENGTH = 20_000;
let lastId = 0;

export const useTasks = create<{ tasks: Task[] }>(() => ({ tasks: [] }));

function change(taskId: number, update: (task: Task) => Partial<Task>): void {
  useTasks.setState(({ tasks }) => ({
    tasks: tasks.map((each) => (each.taskId === taskId ? { ...each, ...update(each) } : each)),
  }));
}

export function dismissTask(taskId: number): void {
  useTasks.setState(({ tasks }) => ({ tasks: tasks.filter((each) => each.taskId !== taskId) }));
}

/** Runs a call with its progress in the Git view, where a failure stays. It then resolves to undefined. */
export async function runTask<Value>(
  projectId: string,
  label: string,
  work: (options: CallOptions) => Promise<Value>,
  { keepsOutput = false }: { keepsOutput?: boolean } = {},
): Promise<Value | undefined> {
  const [taskId, controller] = [++lastId, new AbortController()];
  useTasks.setState(({ tasks }) => ({
    tasks: [
      ...tasks.filter((each) => each.controller || each.projectId !== projectId),
      { taskId, projectId, label, controller, output: '' },
    ],
  }));
  let hasOutput = false;
  const onProgress = (event: ToolProgress): void => {
    hasOutput ||= event.output !== undefined;
    change(taskId, ({ output, progress }) => ({
      output: (output + (event.output ?? '')).slice(-MAX_OUTPUT_LENGTH),
      progress: event.message ? event : progress,
    }));
  };
  try {
    const value = await work({ signal: controller.signal, onProgress });
    if (keepsOutput && hasOutput) change(taskId, () => ({ controller: undefined }));
    else dismissTask(taskId);
    return value;
  } catch (error) {
    const { code, message } = failureOf(error);
    if (code === 'CANCELLED') dismissTask(taskId);
    else {
      change(taskId, () => ({ controller: undefined, hasFailed: true, output: message }));
      showView('git', { focus: false });
    }
    return undefined;
  }
}
