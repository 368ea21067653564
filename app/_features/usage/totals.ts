import type { ToolOutput } from '@api';
import { formatAmount } from '@protocol/models/policy-rules.ts';

export type Row = ToolOutput<'usage_report'>['rows'][number];
export type Measure = 'tokens' | 'money';

export function amountOf(row: Row, measure: Measure): number {
  return measure === 'tokens' ? row.inputTokens + row.outputTokens : (row.cost ?? 0);
}

/** Sums by key, largest first. */
export function totalsBy(rows: Row[], measure: Measure, keyOf: (row: Row) => string): [string, number][] {
  const totals = new Map<string, number>();
  for (const row of rows) totals.set(keyOf(row), (totals.get(keyOf(row)) ?? 0) + amountOf(row, measure));
  return [...totals].sort((a, b) => b[1] - a[1]);
}

export function formatShort(amount: number, measure: Measure): string {
  return measure === 'money'
    ? formatAmount(amount, 'money')
    : amount.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });
}
