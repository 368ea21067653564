import type { ToolOutput } from '@api';
import clsx from 'clsx';
import { FileText, RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useQuery } from '@/_client/index.ts';
import { EmptyState, IconButton, SearchInput, Select, Toolbar } from '@/_ui/index.ts';
import { QueryView } from './query-view.tsx';

type LogRecord = ToolOutput<'app_logs'>['records'][number];

const RECORDS = 500;
const LEVELS = [
  { value: 'debug', label: 'Everything' },
  { value: 'warn', label: 'Warnings and errors' },
  { value: 'error', label: 'Errors' },
] as const;
const COLORS = { debug: 'text-faint', info: 'text-muted', warn: 'text-warning', error: 'text-danger' };

function Line({ record: { at, level, message, fields } }: { record: LogRecord }): ReactNode {
  return (
    <details className="border-b">
      <summary className="flex h-7 items-center gap-3 whitespace-nowrap px-3 hover:bg-hover">
        <time className="text-faint">{new Date(at).toLocaleString('sv')}</time>
        <span className={clsx('w-10 shrink-0', COLORS[level])}>{level}</span>
        <span className="truncate">{message}</span>
        <span className="min-w-0 flex-1 truncate text-faint">
          {Object.keys(fields).length > 0 && JSON.stringify(fields)}
        </span>
      </summary>
      <pre className="wrap-anywhere whitespace-pre-wrap bg-inset px-3 py-2 leading-5">
        {JSON.stringify({ message, ...fields }, null, 2).replaceAll('\\n', '\n')}
      </pre>
    </details>
  );
}

export default function LogsSection(): ReactNode {
  const [query, setQuery] = useState('');
  const [level, setLevel] = useState<LogRecord['level']>('debug');
  const logs = useQuery('app_logs', { query, level, limit: RECORDS });
  return (
    <>
      <Toolbar>
        <SearchInput label="Filter the log" value={query} onChange={setQuery} className="w-64" />
        <Select aria-label="Level" value={level} options={LEVELS} onChange={setLevel} />
        <IconButton icon={RefreshCw} label="Refresh" onClick={logs.reload} className="ml-auto" />
      </Toolbar>
      <QueryView query={logs}>
        {({ records }) =>
          records.length === 0 ? (
            <EmptyState icon={FileText} title="No log records" description="Nothing in the server’s log matches." />
          ) : (
            <div className="overflow-y-auto font-mono text-sm">
              {records.map((record, position) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: records have no id, and several can share a time
                <Line key={`${record.at} ${position}`} record={record} />
              ))}
            </div>
          )
        }
      </QueryView>
    </>
  );
}
