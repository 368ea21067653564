import * as z from 'zod';
import { type Core, defineTool } from '../../core/index.ts';
import { OWN_SITES, WHOLE_PROJECT } from '../../protocol/access/needs.ts';
import { Grant, Lasts, Need, PermissionRequest } from '../../protocol/access/permissions.ts';
import { ToolError } from '../../protocol/result.ts';
import { Id, Nothing, ProjectId } from '../../protocol/schemas.ts';
import type { Projects } from '../project/index.ts';

/** A target as calls name it. In any other spelling a grant would be listed, and never match. */
async function inNormalForm(projects: Projects, projectId: string, { kind, target }: Need): Promise<Need> {
  if (kind === 'write' || kind === 'secret')
    return { kind, target: (await projects.resolve(projectId, target)).path || WHOLE_PROJECT };
  if (!/^(site-|network$)/.test(kind) || target === OWN_SITES) return { kind, target };
  const origin = URL.parse(target)?.origin ?? 'null';
  if (origin !== 'null') return { kind, target: origin };
  throw new ToolError('VALIDATION_ERROR', `${kind} takes an origin such as https://app.test, or ${OWN_SITES}.`);
}

export function createPermission({ permissions, tokens }: Core, { projects }: { projects: Projects }) {
  const { grants, requests } = permissions;
  const tools = {
    permission_list: defineTool({
      description: 'List the requests that wait for your answer.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ requests: z.array(PermissionRequest) }),
      run: () => ({ requests: requests.values() }),
    }),
    permission_decide: defineTool({
      description: 'Allow or deny a waiting request.',
      capabilities: ['owner'],
      input: z.object({
        requestId: Id.describe('The request'),
        allow: z.boolean().describe('Whether to allow it'),
        lasts: Lasts.default('once').describe('How long the leave lasts'),
        grants: z.array(Need).max(100).optional().describe("What to grant in place of the request's own needs"),
        reason: z.string().max(2000).optional().describe('Told to the agent when you deny'),
      }),
      output: Nothing,
      run: async ({ requestId, ...decision }) => {
        await permissions.decide(requestId, decision);
        return {};
      },
    }),
    grant_list: defineTool({
      description: 'List what agents have been allowed to do unasked.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ grants: z.array(Grant) }),
      run: () => ({ grants: grants.all.values() }),
    }),
    grant_create: defineTool({
      description:
        "Allow a project's agents something ahead of time. A command that ends in ` *` takes any plain arguments.",
      capabilities: ['owner'],
      input: z.object({
        projectId: ProjectId,
        kind: Need.shape.kind.describe('What kind of thing to allow'),
        target: Need.shape.target.describe('The path, command, origin or tool name'),
        callerId: Id.optional().describe('Only for this client or conversation'),
      }),
      output: z.object({ grantId: z.string() }),
      run: async ({ projectId, callerId, ...given }) => {
        projects.get(projectId);
        const need = await inNormalForm(projects, projectId, given);
        const [grant] = await permissions.grant(
          {
            projectId,
            callerId: callerId ?? null,
            callerName: tokens.clients.get(callerId ?? '')?.name ?? callerId ?? '',
            lasts: 'project',
          },
          [need],
        );
        if (!grant)
          throw new ToolError('VALIDATION_ERROR', `${need.kind} cannot be granted ahead: it is asked each time.`);
        return { grantId: grant.grantId };
      },
    }),
    grant_revoke: defineTool({
      description: 'Take a grant back.',
      capabilities: ['owner'],
      input: z.object({ grantId: Id.describe('The grant') }),
      output: Nothing,
      run: async ({ grantId }) => {
        await grants.revoke(grantId);
        return {};
      },
    }),
  };
  return { tools, topics: { permissionRequests: requests, grants: grants.all } };
}
