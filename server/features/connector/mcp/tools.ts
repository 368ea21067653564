import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { Connector, ConnectorName } from '../../../protocol/agents/connectors.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Nothing, ProjectId } from '../../../protocol/schemas.ts';
import type { Editor } from '../../editor/index.ts';
import { WebAddress } from '../schemas.ts';
import type { Connectors } from './connectors.ts';
import { Launch } from './launch.ts';
import type { readOffers } from './project-file.ts';
import type { SignIns } from './sign-in.ts';

const Named = z.object({ name: ConnectorName.describe('The connector') });
const STARTS_IT = { capabilities: ['owner'], timeoutMs: 150_000 } as const;
const Offer = z.object({
  key: z.string(),
  name: z.string(),
  detail: z.string(),
  problem: z.string().nullable(),
  isImported: z.boolean(),
});

export const connectorTools = (connectors: Connectors, signIns: SignIns, editor: Editor) => {
  const offersOf = async (projectId: string): ReturnType<typeof readOffers> =>
    (await import('./project-file.ts')).readOffers(editor, projectId, connectors.all.values());
  return {
    connector_list: defineTool({
      description: 'List the connectors: outside MCP servers whose tools agents can use.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ connectors: z.array(Connector) }),
      run: () => ({ connectors: connectors.all.values() }),
    }),
    connector_add: defineTool({
      description: 'Add an MCP server for all projects. It is started once, to list its tools.',
      ...STARTS_IT,
      input: Launch.extend({ name: ConnectorName.describe('Its tools are called ext_<name>_<tool>') }),
      unlogged: ['args', 'env', 'url', 'headers'],
      output: Connector,
      run: ({ name, ...launch }, { signal }) => connectors.add(name, launch, null, signal),
    }),
    connector_offers: defineTool({
      description: "Show the servers in a project's .mcp.json, without starting any.",
      capabilities: ['owner', 'read'],
      input: z.object({ projectId: ProjectId }),
      output: z.object({ version: z.string(), offers: z.array(Offer) }),
      run: async ({ projectId }) => {
        const { version, offers } = await offersOf(projectId);
        return { version, offers: offers.map(({ launch: _, ...offer }) => offer) };
      },
    }),
    connector_import: defineTool({
      description: "Add a server from a project's .mcp.json, for that project alone. This runs its command.",
      ...STARTS_IT,
      input: z.object({
        projectId: ProjectId,
        key: z.string().max(200).describe('Its name in the file'),
        fileVersion: z.string().max(200).describe('The version that connector_offers showed you'),
      }),
      output: Connector,
      run: async ({ projectId, key, fileVersion }, { signal }) => {
        const { version, offers } = await offersOf(projectId);
        if (version !== fileVersion)
          throw new ToolError('CONFLICT', '.mcp.json changed since you saw it. Look at it again, then retry.');
        const offer = offers.find((each) => each.key === key);
        if (!offer) throw new ToolError('NOT_FOUND', `.mcp.json names no server "${key}".`);
        if (!offer.launch) throw new ToolError('VALIDATION_ERROR', `${key} cannot be imported. ${offer.problem}`);
        return connectors.add(offer.name, offer.launch, projectId, signal);
      },
    }),
    connector_restart: defineTool({
      description: 'Connect to a connector afresh, and list its tools again.',
      ...STARTS_IT,
      input: Named,
      output: Connector,
      run: ({ name }) => connectors.get(name).restart(),
    }),
    connector_switch: defineTool({
      description: 'Switch a connector on or off.',
      capabilities: ['owner'],
      input: Named.extend({ on: z.boolean().describe('Whether agents get its tools') }),
      output: Nothing,
      run: ({ name, on }) => connectors.setEnabled(name, on).then(() => ({})),
    }),
    connector_sign_in: defineTool({
      description: 'Begin to sign in to a connector. Open the address that it returns, if any.',
      ...STARTS_IT,
      input: Named.extend({ origin: WebAddress.optional().describe("Berth's address as your browser sees it") }),
      output: z.object({ url: z.string().nullable() }),
      run: async ({ name, origin }) => ({ url: await signIns.begin(name, origin) }),
    }),
    connector_sign_out: defineTool({
      description: "Forget a connector's tokens.",
      ...STARTS_IT,
      input: Named,
      output: Connector,
      run: ({ name }) => connectors.signOut(name),
    }),
    connector_remove: defineTool({
      description: 'Remove a connector, with its tokens and the grants for its tools.',
      capabilities: ['owner'],
      input: Named,
      output: Nothing,
      run: ({ name }) => connectors.remove(name).then(() => ({})),
    }),
  };
};
