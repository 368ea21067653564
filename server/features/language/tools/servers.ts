import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { Id, Nothing, ProjectId } from '../../../protocol/schemas.ts';
import type { Projects } from '../../project/index.ts';
import { commandLineOf } from '../servers/approvals.ts';
import type { Servers } from '../servers/servers.ts';

const ServerId = Id.describe('The language server');

export const serverTools = (servers: Servers, projects: Projects) => ({
  language_list: defineTool({
    description: 'List the language servers, with whether each is installed, allowed and running in a project.',
    capabilities: ['owner', 'read'],
    input: z.object({ projectId: ProjectId }),
    output: z.object({
      servers: z.array(
        z.object({
          serverId: z.string(),
          name: z.string(),
          endings: z.array(z.string()),
          isBuiltIn: z.boolean(),
          command: z.string().nullable(),
          install: z.string().optional(),
          needsApproval: z.boolean(),
          isAllowed: z.boolean(),
          status: z.string(),
        }),
      ),
    }),
    run: async ({ projectId }) => ({
      servers: await Promise.all(
        servers.catalogue.all().map(async (definition) => {
          const { id, name, languages, install, isBuiltIn = false } = definition;
          const launch = servers.catalogue.launchOf(definition, projects.get(projectId).path);
          const isAllowed = launch !== undefined && (await servers.approvals.allows(projectId, id, launch));
          const status = !launch
            ? 'missing'
            : !isAllowed
              ? 'unapproved'
              : (servers.states.get(`${projectId}/${id}`)?.status ?? 'stopped');
          const facts = {
            command: launch ? commandLineOf(launch) : null,
            needsApproval: launch?.needsApproval ?? false,
          };
          return {
            serverId: id,
            name,
            endings: Object.keys(languages),
            isBuiltIn,
            install,
            isAllowed,
            status,
            ...facts,
          };
        }),
      ),
    }),
  }),
  language_allow: defineTool({
    description: "Allow a language server that can run a project's code to start in it, or take that back.",
    capabilities: ['owner'],
    input: z.object({
      projectId: ProjectId,
      serverId: ServerId,
      allow: z.boolean().default(true).describe('False takes it back'),
    }),
    output: Nothing,
    run: async ({ projectId, serverId, allow }) => {
      const definition = servers.catalogue.all().find(({ id }) => id === serverId);
      const launch = definition && servers.catalogue.launchOf(definition, projects.get(projectId).path);
      if (!allow) await servers.approvals.revoke(projectId, serverId);
      else if (launch) await servers.approvals.grant(projectId, serverId, launch);
      else
        throw new ToolError(
          'NOT_FOUND',
          `No language server ${serverId} is installed. language_list shows those that are.`,
        );
      servers.reset(projectId, serverId);
      return {};
    },
  }),
  language_restart: defineTool({
    description: "Stop a project's language servers, or one of them. Each starts again when it is next needed.",
    capabilities: ['owner'],
    input: z.object({ projectId: ProjectId, serverId: ServerId.optional() }),
    output: Nothing,
    run: ({ projectId, serverId }) => {
      servers.reset(projects.get(projectId).projectId, serverId);
      return {};
    },
  }),
});
