import * as z from 'zod';
import { defineTool, newId } from '../../core/index.ts';
import { Policy, PolicyNotice, Rule } from '../../protocol/models/policies.ts';
import { Id, Nothing } from '../../protocol/schemas.ts';
import type { Projects } from '../project/index.ts';
import type { Limits } from './limits.ts';
import type { Notices } from './notices.ts';
import type { Policies } from './policies.ts';

const PolicyId = Id.describe('The policy');
const Fields = z.object({
  rule: Rule.describe('What it looks for, as in {"kind":"budget","unit":"tokens","amount":1000000,"period":"day"}'),
  action: Policy.shape.action.describe('What happens then'),
  onlyProjectId: Id.nullable().optional().describe('The one project that it holds for (default: all)'),
  includeLocal: z.boolean().optional().describe('Apply a text rule to providers on this machine too (default: yes)'),
  isEnabled: z.boolean().optional().describe('Whether it is in force (default: yes)'),
});

export const policyTools = (policies: Policies, limits: Limits, notices: Notices, projects: Projects) => {
  const save = async (
    before: Policy,
    { onlyProjectId: projectId = before.projectId, ...fields }: Partial<z.infer<typeof Fields>>,
  ): Promise<{ policyId: string }> => {
    if (projectId !== null) projects.get(projectId);
    await policies.save({ ...before, ...fields, projectId });
    return { policyId: before.policyId };
  };
  return {
    policy_list: defineTool({
      description: 'List the policies on model calls, with how much of each budget is spent.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ policies: z.array(Policy.extend({ spent: z.number().optional() })) }),
      run: () => ({
        policies: policies.all
          .values()
          .map((policy) =>
            policy.rule.kind === 'budget' ? { ...policy, spent: limits.spent(policy, policy.rule) } : policy,
          ),
      }),
    }),
    policy_create: defineTool({
      description: 'Add a policy that blocks, warns of or redacts model calls.',
      capabilities: ['owner'],
      input: Fields,
      output: z.object({ policyId: z.string() }),
      unlogged: ['rule'],
      run: ({ rule, action, ...rest }) =>
        save({ policyId: newId('policy'), projectId: null, rule, action, includeLocal: true, isEnabled: true }, rest),
    }),
    policy_update: defineTool({
      description: 'Change a policy, or switch it on or off.',
      capabilities: ['owner'],
      input: Fields.partial().extend({ policyId: PolicyId }),
      output: z.object({ policyId: z.string() }),
      unlogged: ['rule'],
      run: ({ policyId, ...fields }) => save(policies.get(policyId), fields),
    }),
    policy_remove: defineTool({
      description: 'Remove a policy.',
      capabilities: ['owner'],
      input: z.object({ policyId: PolicyId }),
      output: Nothing,
      run: async ({ policyId }) => {
        await policies.remove(policyId);
        return {};
      },
    }),
    policy_notices: defineTool({
      description: 'List what the policies blocked, redacted or warned of since the server started, newest first.',
      capabilities: ['owner', 'read'],
      input: Nothing,
      output: z.object({ notices: z.array(PolicyNotice) }),
      run: () => ({ notices: notices.recent }),
    }),
  };
};
