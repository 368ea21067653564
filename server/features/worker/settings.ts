import * as z from 'zod';
import type { Core, Setting } from '../../core/index.ts';
import { ModelSetting } from '../../protocol/agents/knowledge.ts';

export interface WorkerSettings {
  cheapModel: Setting<string>;
  most: Setting<number>;
  memoryMiB: Setting<number>;
}

export function defineSettings({ settings }: Core): WorkerSettings {
  return {
    cheapModel: settings.define('agents.workerModel', {
      title: 'Cheaper model for workers',
      description: "For the steps that an agent marks as simple. Empty uses the agent's own.",
      schema: ModelSetting,
      default: '',
    }),
    most: settings.define('agents.maxWorkers', {
      title: 'Workers at once',
      description: 'Across all conversations. Further steps wait their turn.',
      schema: z.int().min(1).max(32),
      default: 4,
    }),
    memoryMiB: settings.define('agents.workerMemoryMiB', {
      title: 'Memory for each worker',
      description: 'MiB that must be available for each worker that runs. One can always run.',
      schema: z.int().min(1),
      default: 256,
    }),
  };
}
