import type { ToolOutput } from '@api';
import { BUDGET_WARNING, describeRule, formatAmount } from '@protocol/models/policy-rules.ts';
import type { ReactNode } from 'react';
import { useCollection } from '@/_client/index.ts';
import { Badge, Progress, SettingsRow, SettingsSection } from '@/_ui/index.ts';

export function Budgets({ policies }: ToolOutput<'policy_list'>): ReactNode {
  const projects = useCollection('projects');
  const rows = policies.flatMap(({ policyId, projectId, rule, isEnabled, spent = 0 }) => {
    if (rule.kind !== 'budget' || !isEnabled) return [];
    const share = spent / rule.amount;
    const where = projects?.find((project) => project.projectId === projectId)?.name ?? 'All projects';
    return (
      <SettingsRow
        key={policyId}
        title={describeRule(rule)}
        description={`${where} · ${formatAmount(spent, rule.unit)} used`}
      >
        <Progress label="Share used" value={Math.min(1, share)} className="h-1! w-40" />
        <Badge tone={share >= 1 ? 'danger' : share >= BUDGET_WARNING ? 'warning' : 'neutral'}>
          {Math.floor(share * 100)}%
        </Badge>
      </SettingsRow>
    );
  });
  return rows.length > 0 && <SettingsSection title="Budgets">{rows}</SettingsSection>;
}
