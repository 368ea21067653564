import type { ToolInput, ToolOutput } from '@api';
import { unmasked } from '@protocol/files/text.ts';
import { Check, ChevronLeft, ChevronRight, RefreshCw, ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCollection, useQuery } from '@/_client/index.ts';
import {
  Badge,
  capitalize,
  describeValue,
  EmptyState,
  ErrorState,
  formatDuration,
  IconButton,
  Loading,
  type Option,
  ScrollRegion,
  SearchInput,
  Select,
  Toolbar,
} from '@/_ui/index.ts';

type Filter = ToolInput<'audit_list'>;
type AuditRecord = ToolOutput<'audit_list'>['records'][number];
type Outcome = NonNullable<Filter['outcome']> | 'any';

const PAGE = 200;
const CALLERS: Record<string, { label: string; filter: Filter }> = {
  all: { label: 'All callers', filter: {} },
  agents: { label: 'All agents', filter: { callerKinds: ['agent', 'mcp'] } },
  agent: { label: 'Conversations', filter: { callerKinds: ['agent'] } },
  plugin: { label: 'Plugins', filter: { callerKinds: ['plugin'] } },
  ui: { label: 'The workbench', filter: { callerKinds: ['ui'] } },
  cli: { label: 'The command line', filter: { callerKinds: ['cli'] } },
  script: { label: 'Scripts', filter: { callerKinds: ['script'] } },
};
const OUTCOMES: Option<Outcome>[] = [
  { value: 'any', label: 'Any outcome' },
  { value: 'ok', label: 'Succeeded' },
  { value: 'failed', label: 'Failed' },
  { value: 'PERMISSION_DENIED', label: 'Denied' },
  { value: 'TIMEOUT', label: 'Timed out' },
  { value: 'CANCELLED', label: 'Cancelled' },
];

function Row({ record }: { record: AuditRecord }): ReactNode {
  const { at, callerName, toolName, outcome, message, durationMs } = record;
  const args = Object.entries(record.arguments).filter(([key]) => key !== 'projectId');
  const time = new Date(at);
  return (
    <tr className="border-b align-top *:px-2 *:py-1 hover:bg-hover">
      <td className="whitespace-nowrap pl-3! text-faint tabular-nums" data-tip={time.toLocaleDateString()}>
        {time.toLocaleTimeString(undefined, { hourCycle: 'h23' })}
      </td>
      <td className="max-w-44 truncate">{callerName}</td>
      <td className="font-mono">{toolName}</td>
      <td className="wrap-anywhere w-full min-w-48 text-muted">
        {args.map(([key, value]) => (
          <span key={key} className="mr-3 inline-block text-fg">
            <span className="text-faint">{key}</span> {unmasked(describeValue(value))}
          </span>
        ))}
        {message && <p className={outcome === 'CANCELLED' ? 'text-faint' : 'text-danger'}>{message}</p>}
      </td>
      <td>
        {outcome === 'ok' ? (
          <Check aria-label="Succeeded" className="mt-px size-3.5 text-success" />
        ) : (
          <Badge tone={outcome === 'CANCELLED' ? 'neutral' : 'danger'} className="-my-px">
            {OUTCOMES.find(({ value }) => value === outcome)?.label ??
              capitalize(outcome.toLowerCase().replaceAll('_', ' '))}
          </Badge>
        )}
      </td>
      <td className="whitespace-nowrap pr-3! text-right text-faint tabular-nums">{formatDuration(durationMs)}</td>
    </tr>
  );
}

export default function AuditView(): ReactNode {
  const [{ caller, toolName, outcome, pages }, setView] = useState({
    caller: 'all',
    toolName: '',
    outcome: 'any' as Outcome,
    pages: [] as number[],
  });
  const change = (fields: Partial<{ caller: string; toolName: string; outcome: Outcome; pages: number[] }>): void =>
    setView({ caller, toolName, outcome, pages: [], ...fields });
  const clients = useCollection('clients')?.filter(({ kind }) => kind === 'mcp') ?? [];
  const { data, error, reload } = useQuery('audit_list', {
    ...(CALLERS[caller]?.filter ?? { callerId: caller }),
    toolName: toolName.trim() || undefined,
    outcome: outcome === 'any' ? undefined : outcome,
    before: pages.at(-1),
    limit: PAGE,
  });
  const callers = [
    ...Object.entries(CALLERS).map(([value, { label }]) => ({ value, label })),
    ...clients.map(({ clientId, name }) => ({ value: clientId, label: name })),
  ];
  const oldest = data?.records[PAGE - 1];
  return (
    <div className="flex size-full min-h-0 flex-col">
      <Toolbar>
        <SearchInput
          label="Filter by tool"
          value={toolName}
          onChange={(next) => change({ toolName: next })}
          className="w-64"
        />
        <Select aria-label="Caller" value={caller} options={callers} onChange={(next) => change({ caller: next })} />
        <Select
          aria-label="Outcome"
          value={outcome}
          options={OUTCOMES}
          onChange={(next) => change({ outcome: next })}
        />

        <IconButton
          icon={ChevronLeft}
          label="Newer calls"
          className="ml-auto"
          disabled={pages.length === 0}
          onClick={() => change({ pages: pages.slice(0, -1) })}
        />
        <IconButton
          icon={ChevronRight}
          label="Older calls"
          disabled={!oldest}
          onClick={() => oldest && change({ pages: [...pages, oldest.id] })}
        />
        <IconButton icon={RefreshCw} label="Refresh" onClick={reload} />
      </Toolbar>
      {error ? (
        <ErrorState title="Could not read the audit log" message={error} onRetry={reload} />
      ) : !data ? (
        <Loading />
      ) : data.records.length === 0 ? (
        <EmptyState icon={ScrollText} title="No calls match" description="Widen the filters to see more." />
      ) : (
        <ScrollRegion label="Recorded calls" className="flex-1">
          <table className="w-full text-sm">
            <thead className="sticky top-0 bg-surface text-left text-muted">
              <tr className="border-b *:px-2 *:py-1 *:font-medium *:first:pl-3 *:last:pr-3 *:last:text-right">
                {['Time', 'Caller', 'Tool', 'Arguments', 'Outcome', 'Took'].map((title) => (
                  <th key={title}>{title}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {data.records.map((record) => (
                <Row key={record.id} record={record} />
              ))}
            </tbody>
          </table>
        </ScrollRegion>
      )}
    </div>
  );
}
