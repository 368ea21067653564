import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { Conversation } from '../../protocol/agents/agents.ts';
import { Nothing } from '../../protocol/schemas.ts';
import type { Services } from './services.ts';

const Listed = Conversation.pick({
  agentId: true,
  projectId: true,
  parentId: true,
  title: true,
  state: true,
  waitsFor: true,
  activity: true,
});

const SAMPLE_MS = 1;

export const overviewTools = ({ spaces, agents }: Services) => ({
  agent_overview: defineTool({
    description: 'List the conversations of every space, with what each waits for.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({ agents: z.array(Listed.extend({ space: z.string() })) }),
    run: async () => {
      const { conversations } = agents;
      const names = new Map(spaces.list().flatMap(({ projectId, name }) => (projectId ? [[projectId, name]] : [])));
      const lists = [...names].map(async ([projectId, space]) =>
        (await conversations.where({ projectId })).map((each) => ({
          ...Listed.parse(conversations.viewOf(each)),
          space,
        })),
      );
      return { agents: (await Promise.all(lists)).flat() };
    },
  }),
  agent_load: defineTool({
    description:
      "Watch the server for some seconds, and report its memory, its event loop's delay and the agents at work.",
    capabilities: ['owner', 'read'],
    timeoutMs: null,
    input: z.object({ seconds: z.number().min(0.1).max(600).default(3).describe('How long to watch') }),
    output: z.object({
      working: z.number(),
      residentMiB: z.number(),
      delayMs: z.object({ median: z.number(), p99: z.number(), max: z.number() }),
    }),
    run: async ({ seconds }, { signal }) => {
      const intervals = monitorEventLoopDelay({ resolution: SAMPLE_MS });
      intervals.enable();
      await delay(seconds * 1000, undefined, { signal }).finally(() => intervals.disable());
      // Node records the whole time between samples, in nanoseconds.
      const late = (interval: number): number => Math.max(0, interval / 1e6 - SAMPLE_MS);
      return {
        working: agents.conversations.all.values().filter(({ isRunning }) => isRunning).length,
        residentMiB: Math.round(process.memoryUsage.rss() / 2 ** 20),
        delayMs: {
          median: late(intervals.percentile(50)),
          p99: late(intervals.percentile(99)),
          max: late(intervals.max),
        },
      };
    },
  }),
});
