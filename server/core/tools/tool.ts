import type * as z from 'zod';
import type { Caller, Capability, Delegate } from '../../protocol/caller.ts';
import type { ToolProgress } from '../../protocol/result.ts';
import type { Subject } from '../permissions/policy.ts';

export interface ToolContext {
  caller: Caller;
  /** Aborts on cancellation, at the time limit and at shutdown. Its reason is a `ToolError`. */
  signal: AbortSignal;
  progress(event: ToolProgress): void;
  /**
   * Checks something learned on the way, such as a redirect, asking the user if need be. It throws
   * `PERMISSION_DENIED`. `capabilities` defaults to the tool's own.
   */
  authorize(subject: Subject, capabilities?: readonly Capability[]): Promise<void>;
  /** Whether `authorize` would pass without asking. */
  allows(subject: Subject, capabilities?: readonly Capability[]): boolean;
  /** Whether this caller may see the file's contents. Tools that show many files filter by it. */
  mayRead(path: string): boolean;
  /** Stops the time limit's clock while `wait` is pending, for a wait on the user. */
  offTheClock<Value>(wait: Promise<Value>): Promise<Value>;
  /** Keeps this call's arguments and error text out of the audit log. */
  keepPrivate(): void;
}

export type ModelContent = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

type Awaitable<Value> = Value | Promise<Value>;

export interface Tool<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
  Capabilities extends readonly Capability[] = readonly Capability[],
> {
  description: string;
  /** `['read']` and `['owner', 'read']` make a read-only tool. `owner` keeps it from delegates. */
  capabilities: Capabilities;
  input: Input;
  output: Output;
  /** Null runs until cancelled. */
  timeoutMs?: number | null;
  /** The one project whose delegates are offered it, for a tool that is added at run time. */
  projectId?: string | undefined;
  /** Arguments that are never logged: keystrokes, file text, prompts, keys. */
  unlogged?: readonly string[];
  /**
   * What a delegate's call acts on. A tool that takes an id must return the `projectId` that the id
   * belongs to, and paths must be resolved through their links.
   */
  subject?(input: z.output<Input>, caller: Delegate): Awaitable<Subject>;
  run(input: z.output<Input>, context: ToolContext): Awaitable<z.output<Output>>;
  /** The result as short text for a model. The default is its JSON. */
  render?(output: z.output<Output>, input: z.input<Input>): string | ModelContent[];
}

export type ToolSet = Record<string, Tool>;

export function defineTool<
  Input extends z.ZodObject,
  Output extends z.ZodType,
  const Capabilities extends readonly [Capability, ...Capability[]],
>(
  tool: Tool<Input, Output, Capabilities> & { unlogged?: readonly (keyof Input['shape'])[] },
): Tool<Input, Output, Capabilities> {
  return tool;
}

export function isReadOnly({ capabilities }: Tool): boolean {
  return capabilities.includes('read') && capabilities.every((each) => each === 'read' || each === 'owner');
}

/** A result as a model reads it. */
export function renderForModel(tool: Tool, output: unknown, input: Record<string, unknown>): ModelContent[] {
  const rendered = tool.render?.(output, input) ?? JSON.stringify(output);
  if (typeof rendered !== 'string') return rendered;
  return [{ type: 'text', text: rendered === '{}' ? 'Done.' : rendered }];
}
