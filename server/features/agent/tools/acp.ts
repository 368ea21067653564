import * as z from 'zod';
import { type Core, defineTool } from '../../../core/index.ts';
import { contentOf } from '../../../protocol/result.ts';
import { Id, Nothing } from '../../../protocol/schemas.ts';
import { PRESET_IDS, PRESETS } from '../acp/presets.ts';
import type { Agents } from '../agents.ts';
import { AgentId } from './shapes.ts';

export const acpTools = ({ registry }: Core, agents: Agents) => ({
  agent_presets: defineTool({
    description: 'List the ACP agents that Berth can install and hold to its policy.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({
      presets: z.array(
        z.object({ preset: z.enum(PRESET_IDS), name: z.string(), version: z.string(), minNode: z.number() }),
      ),
    }),
    run: () => ({
      presets: PRESET_IDS.map((preset) => {
        const { name, version, minNode } = PRESETS[preset];
        return { preset, name, version, minNode };
      }),
    }),
  }),
  agent_connect: defineTool({
    description: 'Install and start an ACP agent now, so that its modes and models are known.',
    capabilities: ['owner'],
    input: z.object({ agentId: AgentId }),
    output: Nothing,
    timeoutMs: null,
    run: async ({ agentId }, { signal }) => {
      await (await agents.acp()).connect(await agents.conversations.get(agentId), signal);
      return {};
    },
  }),
  agent_choose: defineTool({
    description: "Set one of an ACP agent's own options, such as its model or mode.",
    capabilities: ['owner'],
    input: z.object({
      agentId: AgentId,
      option: Id.describe("The option's id, from agent_read"),
      value: Id.describe("The choice's id"),
    }),
    output: Nothing,
    timeoutMs: 120_000,
    run: async ({ agentId, option, value }, { signal }) => {
      await (await agents.acp()).choose(await agents.conversations.get(agentId), option, value, signal);
      return {};
    },
  }),
  agent_sign_in: defineTool({
    description: 'Sign an ACP agent in. A way that needs a terminal opens one.',
    capabilities: ['owner'],
    input: z.object({ agentId: AgentId, method: Id.describe('One of the ways that the agent offers') }),
    output: z.object({ terminalId: z.string().optional() }),
    timeoutMs: 600_000,
    run: async ({ agentId, method }, { caller, signal }) => {
      const record = await agents.conversations.get(agentId);
      const command = await (await agents.acp()).signIn(record, method, signal);
      if (command === undefined) return {};
      const { terminalId } = contentOf(
        await registry.call(caller, 'terminal_create', { projectId: record.projectId }),
      ) as { terminalId: string };
      contentOf(await registry.call(caller, 'terminal_write', { terminalId, data: `${command}\r` }));
      return { terminalId };
    },
  }),
});
