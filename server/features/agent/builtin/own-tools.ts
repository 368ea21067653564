import * as z from 'zod';
import { PlanStep } from '../../../protocol/agents.ts';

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
