import * as z from 'zod';
import type { Tool } from '../../core/index.ts';
import type { Capability } from '../../protocol/caller.ts';

const MAX_STEPS = 8;
const READING_TOOLS = [
  'workspace_read_file',
  'workspace_list',
  'workspace_find_files',
  'workspace_search',
  'workspace_diagnostics',
  'git_status',
  'git_diff',
  'knowledge_search',
  'knowledge_read',
];
/** A command can change any file, so it counts as a write. */
const WRITING: readonly Capability[] = ['write-files', 'run-process'];
/** These have such a capability, but only start or end a process, or copy the files. */
const LEAVING_FILES = ['project_run', 'process_restart', 'process_stop', 'terminal_close', 'checkpoint_create'];

const Step = z.object({
  id: z.string().trim().min(1).max(60).describe('A short name'),
  task: z.string().trim().min(1).max(20_000).describe('All that the worker needs to know'),
  after: z.array(z.string()).max(MAX_STEPS).default([]).describe('Earlier steps whose reports it needs'),
  tools: z.array(z.string()).max(100).default([]).describe('Tools of yours that it needs besides reading the project'),
  stepLimit: z.int().min(1).default(25),
  cheap: z.boolean().default(false).describe('Simple enough for a cheaper model'),
});
export type Step = z.infer<typeof Step>;

export const Plan = z.object({ steps: z.array(Step).min(1).max(MAX_STEPS) });
export type Plan = z.infer<typeof Plan>;

/** A step may follow only those before it, so a plan has no cycle. */
export function checkPlan({ steps }: Plan, usable: ReadonlyMap<string, Tool>): void {
  const earlier = new Set<string>();
  for (const { id, after, tools } of steps) {
    if (earlier.has(id)) throw new Error(`Two steps are named "${id}". Give each its own name.`);
    const unknown = after.find((each) => !earlier.has(each));
    if (unknown !== undefined) throw new Error(`"${id}" comes after "${unknown}", which must be listed before it.`);
    const beyond = tools.find((name) => !usable.has(name));
    if (beyond !== undefined) throw new Error(`A worker cannot be given ${beyond}. Name only tools that you can call.`);
    earlier.add(id);
  }
}

export function toolsOf({ tools }: Step, usable: ReadonlyMap<string, Tool>): string[] {
  return [...new Set([...READING_TOOLS.filter((name) => usable.has(name)), ...tools])];
}

export function mayWrite({ tools }: Step, usable: ReadonlyMap<string, Tool>): boolean {
  return tools.some((name) => changesFiles(name, usable.get(name)));
}

export function changesFiles(name: string, tool: Tool | undefined): boolean {
  return !LEAVING_FILES.includes(name) && WRITING.some((each) => tool?.capabilities.includes(each));
}
