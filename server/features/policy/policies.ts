import { Collection, type Database } from '../../core/index.ts';
import { Policy } from '../../protocol/models/policies.ts';
import { DEFAULT_POLICY_ID, isTextRule } from '../../protocol/models/policy-rules.ts';
import { messageOf, ToolError } from '../../protocol/result.ts';
import type { Worktrees } from '../git/index.ts';

const DEFAULT_POLICY: Policy = {
  policyId: DEFAULT_POLICY_ID,
  projectId: null,
  rule: { kind: 'secrets' },
  action: 'redact',
  includeLocal: false,
  isEnabled: true,
};
const MAX_POLICIES = 200;

function check({ rule, action }: Policy): void {
  if (action === 'redact' && !isTextRule(rule))
    throw new ToolError('VALIDATION_ERROR', `A ${rule.kind} rule finds no text to redact. Block or warn instead.`);
  try {
    if (rule.kind === 'pattern') new RegExp(rule.pattern);
  } catch (error) {
    throw new ToolError('VALIDATION_ERROR', messageOf(error));
  }
}

/** The user's rules for model calls. */
export class Policies {
  readonly all = new Collection<Policy>();

  constructor(
    private readonly db: Database,
    private readonly worktrees: Worktrees,
  ) {}

  async load(): Promise<void> {
    this.all.set(DEFAULT_POLICY_ID, DEFAULT_POLICY);
    for (const { policyId, body } of await this.db.policy.findMany())
      this.all.set(policyId, Policy.parse(JSON.parse(body)));
  }

  get(policyId: string): Policy {
    const policy = this.all.get(policyId);
    if (!policy) throw new ToolError('NOT_FOUND', `There is no policy ${policyId}. \`berth policy list\` shows them.`);
    return policy;
  }

  /** A worktree holds its project's code, and so falls under its policies too. */
  inForce(projectId: string | undefined): Policy[] {
    const lineage = projectId === undefined ? undefined : this.worktrees.lineageOf(projectId);
    return this.all
      .values()
      .filter((each) => each.isEnabled && (each.projectId === null || lineage?.has(each.projectId)));
  }

  async save(policy: Policy): Promise<void> {
    check(policy);
    const { policyId } = policy;
    if (!this.all.get(policyId) && this.all.values().length >= MAX_POLICIES)
      throw new ToolError('LIMIT_EXCEEDED', `There may be at most ${MAX_POLICIES} policies. Remove one first.`);
    const body = JSON.stringify(policy);
    await this.db.policy.upsert({ where: { policyId }, create: { policyId, body }, update: { body } });
    this.all.set(policyId, policy);
  }

  async remove(policyId: string): Promise<void> {
    if (this.get(policyId).policyId === DEFAULT_POLICY_ID)
      throw new ToolError('VALIDATION_ERROR', 'The default policy cannot be removed. Switch it off instead.');
    await this.db.policy.delete({ where: { policyId } });
    this.all.delete(policyId);
  }
}
