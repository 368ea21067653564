import * as z from 'zod';
import type { Core, Setting } from '../../core/index.ts';
import { MODES, type Mode } from '../../protocol/caller.ts';

export const StepLimit = z.int().min(1).max(10_000);

export interface AgentSettings {
  mode: Setting<Mode>;
  stepLimit: Setting<number>;
  idleSeconds: Setting<number>;
}

export function defineSettings({ settings }: Core): AgentSettings {
  return {
    mode: settings.define('agents.mode', {
      title: 'Mode of a new conversation',
      description: 'Whether an agent may only read, must ask before it changes anything, or works unasked.',
      schema: z.enum(MODES),
      default: 'ask',
    }),
    stepLimit: settings.define('agents.stepLimit', {
      title: 'Step limit',
      description: 'The built-in agent pauses after this many replies of its model in one turn.',
      schema: StepLimit,
      default: 100,
    }),
    idleSeconds: settings.define('agents.idleSeconds', {
      title: 'Release idle ACP agents',
      description: 'Seconds until the process of an idle agent is ended. The next message resumes its session.',
      schema: z.int().min(1).max(86_400),
      default: 600,
    }),
  };
}
