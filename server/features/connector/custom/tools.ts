import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { CustomTool } from '../../../protocol/agents/connectors.ts';
import { Nothing } from '../../../protocol/schemas.ts';
import { Headers } from '../schemas.ts';
import type { CustomTools } from './custom-tools.ts';

export const definingTools = (custom: CustomTools) => ({
  connector_tool_list: defineTool({
    description: 'List the shell and HTTP tools that you have defined.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({ tools: z.array(CustomTool) }),
    run: () => ({ tools: custom.all.values() }),
  }),
  connector_tool_save: defineTool({
    description: 'Define a shell or HTTP tool for agents, or replace the one of this name.',
    capabilities: ['owner'],
    input: CustomTool.extend({ headers: Headers.optional().describe('HTTP headers. They are kept in the key store') }),
    unlogged: ['headers'],
    output: Nothing,
    run: ({ headers, ...tool }) => custom.save(tool, headers).then(() => ({})),
  }),
  connector_tool_remove: defineTool({
    description: 'Remove a tool that you have defined.',
    capabilities: ['owner'],
    input: CustomTool.pick({ name: true }),
    output: Nothing,
    run: ({ name }) => custom.remove(name).then(() => ({})),
  }),
});
