import { setMaxListeners } from 'node:events';
import { closest, distance } from 'fastest-levenshtein';
import { type Caller, type Capability, type Delegate, isDelegate, isDelegateKind } from '../../protocol/caller.ts';
import type { CatalogueEntry } from '../../protocol/catalogue.ts';
import { failureOf, messageOf, ToolError, type ToolProgress, type ToolResult } from '../../protocol/result.ts';
import { explainSystemError } from '../../protocol/system-errors.ts';
import type { Audit } from '../audit.ts';
import type { Logger } from '../log.ts';
import { CallGuard } from '../permissions/call-guard.ts';
import type { Permissions } from '../permissions/permissions.ts';
import { type Dispose, Emitter } from '../state/emitter.ts';
import { parseArguments } from './arguments.ts';
import { catalogueEntryOf, timeLimitOf } from './catalogue.ts';
import { Deadline } from './deadline.ts';
import type { Tool, ToolContext, ToolSet } from './tool.ts';

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** Overrides the tool's own time limit. */
  timeoutMs?: number | undefined;
  onProgress?: ((event: ToolProgress) => void) | undefined;
}

/** A delegate is about to do something that may change files. */
export interface WriteAttempt extends Pick<ToolContext, 'signal'>, Partial<Pick<ToolContext, 'progress'>> {
  caller: Delegate;
  /** Absent when it acts outside the registry, as an ACP agent's own tools do. */
  toolName?: string;
}

/** What is learned about a call as it runs, for its audit record. */
interface Trace {
  input?: Record<string, unknown>;
  isPrivate?: boolean;
}

/** How long shutdown lets running calls finish before it cancels them. */
const DRAIN_MS = 1000;

/** The one way to run a tool: it validates, authorises, limits, runs and audits. */
export class ToolRegistry {
  /** Fires as each call begins, before it is checked. `result` never rejects. */
  readonly calling = new Emitter<{ caller: Caller; toolName: string; args: unknown; result: Promise<ToolResult> }>();
  /** Further checks on a delegate's valid arguments, made before anyone is asked. Each refuses by throwing. */
  readonly vetoes: ((tool: Tool, input: Record<string, unknown>) => void)[] = [];
  /** Holds an allowed call back until it may write, and resolves to what ends its part. Undefined lets it pass. */
  writeGate: (attempt: WriteAttempt) => Promise<Dispose> | undefined = () => undefined;
  private readonly tools = new Map<string, Tool>();
  private readonly running = new Map<AbortController, Promise<unknown>>();
  private closed = false;

  constructor(
    private readonly permissions: Permissions,
    private readonly audit: Audit,
    private readonly log: Logger,
  ) {}

  /** Returns a function that takes these tools away again. */
  register(tools: ToolSet): Dispose {
    const taken = Object.keys(tools).find((name) => this.tools.has(name));
    if (taken) throw new ToolError('CONFLICT', `There is already a tool named ${taken}.`);
    for (const [name, tool] of Object.entries(tools)) this.tools.set(name, tool);
    return () => {
      for (const name of Object.keys(tools)) this.tools.delete(name);
    };
  }

  /** The tools that `caller` is offered; all of them when there is no caller. */
  offeredTo(caller?: Pick<Caller, 'kind'> & Partial<Pick<Delegate, 'capabilities' | 'projectId'>>): [string, Tool][] {
    const all = [...this.tools];
    if (!caller || !isDelegateKind(caller.kind)) return all;
    const isOffered = (capability: Capability): boolean =>
      capability !== 'owner' && (caller.capabilities?.includes(capability) ?? true);
    return all.filter(
      ([, tool]) => tool.capabilities.every(isOffered) && (tool.projectId ?? caller.projectId) === caller.projectId,
    );
  }

  find(name: string): Tool | undefined {
    return this.tools.get(name);
  }

  catalogue(caller?: Caller): CatalogueEntry[] {
    return this.offeredTo(caller).map(([name, tool]) => catalogueEntryOf(name, tool));
  }

  /** Never rejects: every outcome is a result. */
  call(caller: Caller, toolName: string, args: unknown, options: CallOptions = {}): Promise<ToolResult> {
    const result = this.perform(caller, toolName, args, options);
    this.calling.emit({ caller, toolName, args, result });
    return result;
  }

  private async perform(caller: Caller, name: string, args: unknown, options: CallOptions): Promise<ToolResult> {
    const startedAt = performance.now();
    const tool = this.tools.get(name);
    const trace: Trace = {};
    let result: ToolResult;
    try {
      if (this.closed) throw shuttingDown();
      if (!tool) throw new ToolError('UNKNOWN_TOOL', this.suggest(caller, name));
      if (isDelegate(caller) && tool.capabilities.includes('owner')) {
        throw new ToolError('PERMISSION_DENIED', `${name} is for the user alone. Ask them to do it.`);
      }
      trace.input = parseArguments(name, tool, args, isDelegate(caller) ? caller.projectId : undefined);
      if (isDelegate(caller)) for (const veto of this.vetoes) veto(tool, trace.input);
      result = { ok: true, content: await this.run(caller, name, tool, trace, options) };
    } catch (error) {
      const level = explainSystemError(messageOf(error)) ? 'warn' : 'error';
      if (!(error instanceof ToolError) && !trace.isPrivate) this.log[level]({ err: error, tool: name }, 'tool failed');
      result = { ok: false, error: failureOf(error) };
    }
    const durationMs = performance.now() - startedAt;
    this.audit.record({ caller, toolName: name, unlogged: tool?.unlogged ?? [], result, durationMs, ...trace });
    return result;
  }

  /** Refuses new calls, gives running ones a moment, and cancels the rest. */
  async close(): Promise<void> {
    this.closed = true;
    const timer = setTimeout(() => {
      for (const controller of this.running.keys()) controller.abort(shuttingDown());
    }, DRAIN_MS);
    await Promise.allSettled(this.running.values());
    clearTimeout(timer);
  }

  private suggest(caller: Caller, typed: string): string {
    const name = typed.slice(0, 100);
    const nearest = closest(
      name,
      this.offeredTo(caller).map(([each]) => each),
    );
    return `There is no tool "${name}". ${distance(name, nearest) <= 3 ? `Did you mean ${nearest}?` : '`berth tools` lists them.'}`;
  }

  private async run(caller: Caller, name: string, tool: Tool, trace: Trace, options: CallOptions): Promise<unknown> {
    const input = trace.input ?? {};
    const controller = new AbortController();
    const { signal } = controller;
    // A tool may wait for many things at once. A limit of 0 would make `fetch` refuse the signal on Node 20.
    setMaxListeners(Infinity, signal);
    const limitMs = options.timeoutMs ?? timeLimitOf(tool);
    const deadline = new Deadline(limitMs, () =>
      controller.abort(new ToolError('TIMEOUT', `${name} took more than ${limitMs} ms. Retry with a longer limit.`)),
    );
    const cancel = (): void => controller.abort(new ToolError('CANCELLED', `${name} was cancelled.`));
    const progress = (event: ToolProgress): void => {
      if (!signal.aborted) options.onProgress?.(event);
    };
    const offTheClock = <Value>(wait: Promise<Value>): Promise<Value> => deadline.pauseFor(wait);
    const guard = isDelegate(caller)
      ? new CallGuard(this.permissions, { caller, toolName: name, tool, input, signal, progress, offTheClock })
      : undefined;
    const context: ToolContext = {
      caller,
      signal,
      progress,
      offTheClock,
      authorize: async (subject, capabilities) => void (await guard?.authorize(subject, capabilities)),
      allows: (subject, capabilities) => guard?.allows(subject, capabilities) ?? true,
      mayRead: (path) => guard?.allows({ paths: [path] }, ['read']) ?? true,
      keepPrivate: () => {
        trace.isPrivate = true;
      },
    };
    const work = async (): Promise<unknown> => {
      if (options.signal?.aborted) cancel();
      if (guard) await guard.admit();
      signal.throwIfAborted();
      let hasWaited = false;
      const onWait = (event: ToolProgress): void => {
        hasWaited = true;
        progress(event);
      };
      const entering = isDelegate(caller) && this.writeGate({ caller, toolName: name, signal, progress: onWait });
      if (!entering) return tool.run(input, context);
      const leave = await offTheClock(entering);
      // A handler that is slow to heed its signal must not keep others waiting.
      signal.addEventListener('abort', leave);
      try {
        // Meanwhile the mode, or where a link leads, may have changed.
        if (hasWaited) await guard?.admit();
        signal.throwIfAborted();
        return await tool.run(input, context);
      } finally {
        leave();
      }
    };
    options.signal?.addEventListener('abort', cancel);
    const outcome = new Promise<unknown>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      work().then(resolve, reject);
    });
    this.running.set(controller, outcome);
    try {
      return await outcome;
    } finally {
      deadline.cancel();
      this.running.delete(controller);
      options.signal?.removeEventListener('abort', cancel);
    }
  }
}

function shuttingDown(): ToolError {
  return new ToolError('SHUTTING_DOWN', 'Berth is stopping. Start it again, then retry.');
}
