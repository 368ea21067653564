import { dayOf, daysBefore } from '@protocol/models/days.ts';
import { ChartColumn, Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useChannel, useQuery, useSetting } from '@/_client/index.ts';
import { Button, EmptyState, ErrorState, Loading, SegmentedControl, saveFile, Toolbar, tryTo } from '@/_ui/index.ts';
import { Budgets } from './budgets.tsx';
import { BarChart, DayChart } from './charts.tsx';
import { Prices } from './prices.tsx';
import { formatShort, type Measure, type Row, totalsBy } from './totals.ts';

const RANGES = ['7', '30', '90'].map((value) => ({ value, label: `${value} days` }));
const MEASURES = [
  { value: 'tokens', label: 'Tokens' },
  { value: 'money', label: 'Cost' },
] as const;

async function download(from: string | undefined): Promise<void> {
  saveFile('berth-usage.csv', (await call('usage_export', { from })).csv);
}

function Summary({ rows }: { rows: Row[] }): ReactNode {
  const sum = (field: 'calls' | 'inputTokens' | 'outputTokens' | 'cost'): number =>
    rows.reduce((total, row) => total + (row[field] ?? 0), 0);
  const figures = {
    Calls: sum('calls').toLocaleString('en'),
    'Input tokens': formatShort(sum('inputTokens'), 'tokens'),
    'Output tokens': formatShort(sum('outputTokens'), 'tokens'),
    [rows.some(({ cost }) => cost === null) ? 'Cost of priced models' : 'Cost']: formatShort(sum('cost'), 'money'),
  };
  return (
    <dl className="flex flex-wrap gap-3">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name} className="flex-1 basis-32 rounded-lg border px-4 py-3">
          <dt className="text-muted text-sm">{name}</dt>
          <dd className="font-semibold text-lg tabular-nums">{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

function Charts({ rows, days, measure }: { rows: Row[]; days: string[]; measure: Measure }): ReactNode {
  const byDay = new Map(totalsBy(rows, measure, ({ day }) => day));
  return (
    <div className="mb-8 flex flex-col gap-3">
      <Summary rows={rows} />
      <DayChart title="By day" measure={measure} totals={days.map((day) => [day, byDay.get(day) ?? 0])} />
      <div className="flex flex-wrap gap-3">
        <BarChart title="By model" measure={measure} totals={totalsBy(rows, measure, ({ model }) => model)} />
        <BarChart
          title="By project"
          measure={measure}
          totals={totalsBy(rows, measure, ({ project }) => project || 'No project')}
        />
        <BarChart title="By caller" measure={measure} totals={totalsBy(rows, measure, ({ caller }) => caller)} />
      </div>
    </div>
  );
}

export default function UsagePane(): ReactNode {
  const [range, setRange] = useState('30');
  const [measure, setMeasure] = useState<Measure>('tokens');
  const from = dayOf(daysBefore(new Date(), Number(range) - 1));
  const report = useQuery('usage_report', { from });
  const budgets = useQuery('policy_list', {});
  const defaultModel = useSetting<string>('models.default');
  useChannel('usageChanges', undefined, () => {
    report.reload();
    budgets.reload();
  });
  const rows = report.data?.rows;
  // The server may be a day ahead of this browser.
  const days = [
    ...new Set([
      ...Array.from({ length: Number(range) }, (_, ago) => dayOf(daysBefore(new Date(), ago))),
      ...(rows ?? []).map(({ day }) => day),
    ]),
  ].sort();
  return (
    <div className="flex size-full min-h-0 flex-col">
      <Toolbar>
        <SegmentedControl label="Period" value={range} options={RANGES} onChange={setRange} />
        <SegmentedControl label="Measure" value={measure} options={MEASURES} onChange={setMeasure} />
        <Button
          variant="ghost"
          size="sm"
          icon={Download}
          disabled={!rows?.length}
          className="ml-auto"
          onClick={() => tryTo('export the usage', download(from))}
        >
          Export CSV
        </Button>
      </Toolbar>
      {report.error ? (
        <ErrorState title="Could not read the usage" message={report.error} onRetry={report.reload} />
      ) : !rows ? (
        <Loading />
      ) : (
        <div className="min-h-0 flex-1 overflow-auto">
          <div className="mx-auto flex min-h-full max-w-240 flex-col p-6">
            {rows.length > 0 ? (
              <Charts rows={rows} days={days} measure={measure} />
            ) : (
              <div className="grid min-h-64 flex-1">
                <EmptyState
                  icon={ChartColumn}
                  title="No model calls in this period"
                  description="Agents, plugins, search and the proxy are counted here. ACP agents call their own providers, and are not."
                />
              </div>
            )}
            {budgets.data && <Budgets policies={budgets.data.policies} />}
            <Prices models={[...rows.map(({ model }) => model), ...(defaultModel ? [defaultModel] : [])]} />
          </div>
        </div>
      )}
    </div>
  );
}
