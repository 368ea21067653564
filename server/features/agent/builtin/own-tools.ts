import * as z from 'zod';
import type { Tool } from '../../../core/index.ts';
import { type EntryOf, PlanStep } from '../../../protocol/agents/agents.ts';
import type { Turn } from '../turns/turn.ts';

export interface AbilityCall {
  turn: Turn;
  card: EntryOf<'tool'>;
  /** The tools of the registry that this conversation may call. */
  usable: ReadonlyMap<string, Tool>;
}

/** An own tool that another feature adds. It ends its call's card itself, or throws for bad input. */
export interface Ability<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Input;
  run(input: z.output<Input>, call: AbilityCall): Promise<void>;
}

/** Tools that act on the conversation itself. They touch nothing else, so they need no leave. */
export const OWN_TOOLS = {
  ask_user: {
    description: "Ask the user a question, and wait. The user's next message is the answer.",
    input: z.object({ question: z.string().min(1).max(4000), options: z.array(z.string().max(200)).max(8).optional() }),
  },
  update_plan: {
    description: 'Show the user your plan. Send the whole plan each time a step changes.',
    input: z.object({ steps: z.array(PlanStep).max(50) }),
  },
  load_tools: {
    description: 'Make more tools available.',
    input: z.object({ names: z.array(z.string()).min(1).max(20) }),
  },
};

export type OwnToolName = keyof typeof OWN_TOOLS;

export function isOwnTool(name: string): name is OwnToolName {
  return Object.hasOwn(OWN_TOOLS, name);
}
