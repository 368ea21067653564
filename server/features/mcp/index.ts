import * as z from 'zod';
import { type Core, defineTool, newId, type ToolContext } from '../../core/index.ts';
import { MODES } from '../../protocol/caller.ts';
import { Name, ProjectId } from '../../protocol/schemas.ts';
import type { Projects } from '../project/index.ts';
import type { Spaces } from '../spaces/index.ts';
import { projectFolderFor } from './project-folder.ts';

/** Outside agents: a token for each HTTP client, and the user's approval for each stdio client. */
export async function createMcp(
  { tokens, endpoints, permissions }: Core,
  { projects, spaces }: { projects: Projects; spaces: Spaces },
) {
  // A client's conversation is its connection, and none survives a restart.
  await permissions.grants.revokeWhere(
    ({ lasts, callerId }) => lasts === 'conversation' && tokens.callerOfClient(callerId ?? '') !== undefined,
  );
  permissions.delegateLeft.on((id) => {
    if (tokens.callerOfClient(id))
      void permissions.grants.revokeWhere(({ lasts, callerId }) => lasts === 'conversation' && callerId === id);
  });

  async function connect(name: string, folder: string, { signal, progress }: ToolContext): Promise<string> {
    const project = await projects.open(folder);
    const { projectId } = project;
    const approved = (): string | undefined =>
      tokens.clients.values().find((client) => client.projectId === projectId && client.name === name)?.clientId;
    const known = approved();
    if (known) return known;
    await spaces.forProject(projectId, project.name);
    const caller = { kind: 'mcp', id: newId('client'), name, projectId, mode: 'ask' } as const;
    await permissions.ask(
      { caller, toolName: 'mcp_connect', needs: [{ kind: 'connect', target: folder }], preview: {} },
      signal,
      progress,
    );
    return (await tokens.create('mcp', name, caller)).clientId;
  }

  const tools = {
    mcp_client_create: defineTool({
      description: 'Make a token with which an MCP client works in one project over HTTP. It is shown only once.',
      capabilities: ['owner'],
      input: z.object({
        name: Name.describe('What to call the client'),
        projectId: ProjectId,
        mode: z.enum(MODES).default('ask').describe('What it may do unasked'),
      }),
      output: z.object({ clientId: z.string(), url: z.string(), token: z.string() }),
      run: async ({ name, projectId, mode }) => {
        projects.get(projectId);
        return { ...(await tokens.create('mcp', name, { projectId, mode })), url: `${endpoints.url}/mcp` };
      },
    }),
    mcp_connect: defineTool({
      description: 'Find the stdio client of this name for a folder, asking you the first time. `berth mcp` calls it.',
      capabilities: ['owner'],
      input: z.object({
        name: Name.describe('What the client calls itself'),
        path: z.string().min(1).max(4096).describe("The client's working folder on the server"),
        mayOpen: z.boolean().default(true).describe('Open the folder if no project holds it'),
      }),
      output: z.object({ clientId: z.string().nullable() }),
      timeoutMs: null,
      run: async ({ name, path, mayOpen }, context) => {
        if (!mayOpen && !(await projects.holding(path))) return { clientId: null };
        return { clientId: await connect(`${name} (stdio)`, await projectFolderFor(projects, path), context) };
      },
    }),
  };
  return { tools, topics: {} };
}
