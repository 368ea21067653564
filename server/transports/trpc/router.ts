import { TRPCError, tracked } from '@trpc/server';
import { observable } from '@trpc/server/observable';
import * as z from 'zod';
import { type Core, isReadOnly, type Tool } from '../../core/index.ts';
import type { Topic } from '../../core/state/topic.ts';
import type { CallOptions } from '../../core/tools/registry.ts';
import type { ToolProgress, ToolResult } from '../../protocol/result.ts';
import type { Procedures } from './procedures.ts';
import { ResumableCalls } from './resumable-calls.ts';
import { t, unwrap } from './trpc.ts';

type IsQuery<Capability> = [Capability] extends ['read' | 'owner'] ? ('read' extends Capability ? true : false) : false;

export type ShapesOf<Tools extends Record<string, Tool>> = {
  [Name in keyof Tools]: {
    input: z.input<Tools[Name]['input']>;
    output: z.output<Tools[Name]['output']>;
    isQuery: IsQuery<Tools[Name]['capabilities'][number]>;
  };
};

const Call = z.object({
  toolName: z.string().max(200),
  arguments: z.unknown().optional(),
  timeoutMs: z.int().positive().optional(),
});
const CallKey = z.object({ epoch: z.string().max(100), page: z.string().max(100), sequence: z.int().min(0) });
const Follow = z.object({ topic: z.string(), scope: z.string().optional(), lastEventId: z.string().nullish() });

const OUTCOME_UNKNOWN: ToolResult = {
  ok: false,
  error: {
    code: 'CONFLICT',
    message: 'The connection dropped during this call and its outcome is unknown. Check, then retry.',
  },
};

function toolProcedures<Tools extends Record<string, Tool>>(
  { registry }: Core,
  tools: Tools,
): Procedures<ShapesOf<Tools>> {
  const entries = Object.entries(tools).map(([name, tool]) => {
    // The registry validates, so that every transport refuses alike.
    const procedure = t.procedure.input((input: unknown) => input);
    const resolve: Parameters<typeof procedure.query>[0] = async ({ ctx, input, signal }) =>
      unwrap(await registry.call(ctx.caller, name, input, { signal, timeoutMs: ctx.timeoutMs }));
    return [name, isReadOnly(tool) ? procedure.query(resolve) : procedure.mutation(resolve)];
  });
  return Object.fromEntries(entries);
}

/** One procedure for each tool, and the few that carry calls by name and pushed state. */
export function createRouter<Tools extends Record<string, Tool>>(
  core: Core,
  tools: Tools,
  topics: Record<string, Topic>,
) {
  const { registry } = core;
  const calls = new ResumableCalls();
  const shared = t.router({
    tool_call: t.procedure.input(Call).mutation(async ({ ctx, input, signal }) =>
      unwrap(
        await registry.call(ctx.caller, input.toolName, input.arguments, {
          signal,
          timeoutMs: input.timeoutMs ?? ctx.timeoutMs,
        }),
      ),
    ),

    /** A call with its progress. One with an effect goes on when the connection drops; a read is simply made again. */
    tool_run: t.procedure.input(Call.extend({ key: CallKey })).subscription(({ ctx, input }) =>
      observable<{ progress: ToolProgress } | { result: ToolResult }>((observer) => {
        const { toolName, timeoutMs, key } = input;
        const start = (options: CallOptions): Promise<ToolResult> =>
          registry.call(ctx.caller, toolName, input.arguments, { ...options, timeoutMs });
        const onProgress = (progress: ToolProgress): void => observer.next({ progress });
        const finish = (result: ToolResult): void => {
          observer.next({ result });
          observer.complete();
        };
        const tool = registry.find(toolName);
        if (!tool || isReadOnly(tool)) {
          const controller = new AbortController();
          void start({ signal: controller.signal, onProgress }).then(finish);
          return () => controller.abort();
        }
        const call = calls.join(key, start);
        void Promise.resolve(call?.result ?? OUTCOME_UNKNOWN).then(finish);
        return call?.progress.on(onProgress);
      }),
    ),

    tool_cancel: t.procedure.input(CallKey).mutation(({ input }) => calls.cancel(input)),

    /** Says which run of the server this is, anew after each reconnect. */
    session_follow: t.procedure.subscription(() =>
      observable<{ epoch: string }>((observer) => observer.next({ epoch: calls.epoch })),
    ),

    topic_follow: t.procedure.input(Follow).subscription(async function* ({ input, signal }) {
      const topic = Object.hasOwn(topics, input.topic) ? topics[input.topic] : undefined;
      if (!topic || !signal)
        throw new TRPCError({ code: 'BAD_REQUEST', message: `There is no topic "${input.topic}".` });
      for await (const [id, update] of topic.follow(input.scope, input.lastEventId ?? undefined, signal))
        yield tracked(id, update);
    }),
  });
  return t.mergeRouters(t.router(toolProcedures(core, tools)), shared);
}
