import { type Core, isReadOnly } from '../../core/index.ts';
import { ToolError } from '../../protocol/result.ts';
import type { GitService } from '../git/index.ts';
import type { Models } from '../model/index.ts';
import type { Projects } from '../project/index.ts';
import type { Ledger } from '../usage/index.ts';
import { Governor } from './governor.ts';
import { Limits } from './limits.ts';
import { Notices } from './notices.ts';
import { Policies } from './policies.ts';
import { PLACEHOLDER } from './text/redaction.ts';
import { Scanner } from './text/scanner.ts';
import { policyTools } from './tools.ts';

export async function createPolicy(
  core: Core,
  { models, usage, projects, git }: { models: Models; usage: Ledger; projects: Projects; git: GitService },
) {
  const policies = new Policies(core.db, git.worktrees);
  await policies.load();
  const limits = new Limits(usage);
  const notices = new Notices();
  const scanner = new Scanner(core.paths.entry('patterns'));
  const governor = new Governor(policies, limits, scanner, notices);
  models.use(governor.middleware);
  usage.added.on(() => governor.watchBudgets());
  core.onShutdown(() => scanner.close());
  // The original is not put back for an agent: it could then send a secret that it never saw to any address.
  core.registry.vetoes.push((tool, input) => {
    if (isReadOnly(tool) || !PLACEHOLDER.test(JSON.stringify(input))) return;
    throw new ToolError(
      'VALIDATION_ERROR',
      'This holds a berth-redacted placeholder, which stands for text that you were not shown. Using it would destroy that text. Edit around it, or ask the user.',
    );
  });
  return {
    tools: policyTools(policies, limits, notices, projects),
    topics: { policies: policies.all, policyNotices: notices.channel },
  };
}
