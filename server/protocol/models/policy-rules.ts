import type { Rule, TextRule } from './policies.ts';

/** The policy that is there from the start. It can be changed or switched off, but not removed. */
export const DEFAULT_POLICY_ID = 'default';
/** The share of a budget at which the user is warned. */
export const BUDGET_WARNING = 0.9;
export const DAY_NAMES = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];

export function isTextRule(rule: Pick<Rule, 'kind'>): rule is TextRule {
  return rule.kind === 'secrets' || rule.kind === 'personal' || rule.kind === 'pattern';
}

export function formatAmount(amount: number, unit: 'tokens' | 'money'): string {
  if (unit === 'tokens') return `${Math.round(amount).toLocaleString('en')} tokens`;
  return amount.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: amount < 1 ? 4 : 2 });
}

export function describeRule(rule: Rule): string {
  switch (rule.kind) {
    case 'secrets':
      return 'API keys, tokens and private keys';
    case 'personal':
      return 'Personal data';
    case 'pattern':
      return `Text that matches /${rule.pattern}/`;
    case 'models':
      return `Only ${rule.allow.join(', ')}`;
    case 'local-only':
      return 'Only local models';
    case 'rate':
      return `At most ${rule.calls} calls ${rule.per === 'hour' ? 'an' : 'a'} ${rule.per}`;
    case 'hours':
      return `Only from ${rule.from} to ${rule.to}${rule.days ? ` on ${rule.days.map((day) => DAY_NAMES[day]).join(', ')}` : ''}`;
    case 'budget':
      return `A budget of ${formatAmount(rule.amount, rule.unit)} a ${rule.period}`;
  }
}
