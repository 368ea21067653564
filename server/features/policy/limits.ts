import picomatch from 'picomatch';
import { startOf } from '../../protocol/models/days.ts';
import type { Policy, Rule } from '../../protocol/models/policies.ts';
import { formatAmount } from '../../protocol/models/policy-rules.ts';
import type { ModelCall } from '../model/index.ts';
import { estimateInputTokens, type Ledger, modelOf } from '../usage/index.ts';

type RuleOf<Kind extends Rule['kind']> = Extract<Rule, { kind: Kind }>;

const WINDOW_MS = { minute: 60_000, hour: 3_600_000 };

export function isWithinHours({ from, to, days }: RuleOf<'hours'>, now: Date): boolean {
  const time = now.toTimeString().slice(0, 5);
  const isDay = (daysAgo: number): boolean => days?.includes((now.getDay() + 7 - daysAgo) % 7) ?? true;
  if (from < to) return isDay(0) && time >= from && time < to;
  // The hours after midnight belong to the day on which the span began.
  return time >= from ? isDay(0) : time < to && isDay(1);
}

/** The rules about which model, when, how often and how much. */
export class Limits {
  private readonly recentCalls = new Map<string, number[]>();
  private readonly running = new Set<ModelCall>();

  constructor(private readonly ledger: Ledger) {}

  /** How the call breaks the policy's rule, if it does. */
  breach(policy: Policy, call: ModelCall): string | undefined {
    const { rule } = policy;
    const model = modelOf(call);
    switch (rule.kind) {
      case 'models':
        return picomatch.isMatch(model, rule.allow, { bash: true, dot: true, nonegate: true })
          ? undefined
          : `${model} is not on the list`;
      case 'local-only':
        return call.provider.isLocal ? undefined : `${model} is not on this machine`;
      case 'hours':
        return isWithinHours(rule, new Date()) ? undefined : 'it is outside those hours';
      case 'rate':
        return this.callsInWindow(policy.policyId, rule).length < rule.calls ? undefined : 'that many have been made';
      case 'budget':
        return this.overspend(policy, rule, call);
      default:
        return undefined;
    }
  }

  spent({ projectId }: Policy, { period, unit }: RuleOf<'budget'>): number {
    return this.ledger.spentSince(startOf(period, new Date()), projectId)[unit];
  }

  /** Counts a call that is let through. Call the result when it ends. */
  admit(policies: Policy[], call: ModelCall): () => void {
    for (const { policyId, rule } of policies)
      if (rule.kind === 'rate') this.callsInWindow(policyId, rule).push(Date.now());
    this.running.add(call);
    return () => this.running.delete(call);
  }

  private callsInWindow(policyId: string, { per }: RuleOf<'rate'>): number[] {
    const calls = this.recentCalls.get(policyId)?.filter((at) => at > Date.now() - WINDOW_MS[per]) ?? [];
    this.recentCalls.set(policyId, calls);
    return calls;
  }

  private overspend(policy: Policy, rule: RuleOf<'budget'>, call: ModelCall): string | undefined {
    const model = modelOf(call);
    if (rule.unit === 'money' && !this.ledger.prices.get(model)) {
      return call.provider.isLocal ? undefined : `${model} has no price to count by. Enter one in the Usage pane`;
    }
    // Calls under way count with their prompts, or a burst of them would all pass.
    let used = this.spent(policy, rule);
    for (const other of this.running) {
      if (policy.projectId !== null && other.projectId !== policy.projectId) continue;
      const inputTokens = estimateInputTokens(other);
      used +=
        rule.unit === 'tokens'
          ? inputTokens
          : (this.ledger.costOf(modelOf(other), { inputTokens, cachedTokens: 0, outputTokens: 0 }) ?? 0);
    }
    return used < rule.amount ? undefined : `${formatAmount(used, rule.unit)} used`;
  }
}
