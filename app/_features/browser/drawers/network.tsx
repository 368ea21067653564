import type { RequestEntry } from '@protocol/browser/browser.ts';
import clsx from 'clsx';
import { X } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useCollection, useQuery } from '@/_client/index.ts';
import {
  CopyButton,
  EmptyState,
  ErrorState,
  formatBytes,
  formatDuration,
  IconButton,
  ListRow,
  Loading,
} from '@/_ui/index.ts';
import type { LogProps } from './drawer.tsx';
import { FollowingList } from './following-list.tsx';

const MAX_SHOWN_CHARACTERS = 100_000;

function hasFailed({ status, error }: RequestEntry): boolean {
  return error !== null || (status ?? 0) >= 400;
}

function readable(body: string): string {
  return body.length > MAX_SHOWN_CHARACTERS ? `${body.slice(0, MAX_SHOWN_CHARACTERS)}…` : body;
}

function Section({ title, text }: { title: string; text: string | null | undefined }): ReactNode {
  if (!text) return null;
  return (
    <section className="group border-t px-3 py-1.5">
      <h3 className="flex h-6 items-center justify-between font-medium text-muted text-sm">
        {title}
        <CopyButton label={`Copy the ${title.toLowerCase()}`} text={text} className="on-hover" />
      </h3>
      <pre className="wrap-anywhere whitespace-pre-wrap font-mono text-sm">{readable(text)}</pre>
    </section>
  );
}

function Details({ entry, onClose }: { entry: RequestEntry; onClose(): void }): ReactNode {
  const { tabId, id, method, url, error: failure, mimeType } = entry;
  const { data, error, reload } = useQuery('tab_read_request', { tabId, id });
  const lines = (headers: Record<string, string> = {}): string =>
    Object.entries(headers)
      .map(([name, value]) => `${name}: ${value}`)
      .join('\n');
  const body = data?.responseBody;
  return (
    <section aria-label="Request details" className="min-w-0 flex-[1.3] overflow-auto border-l">
      <div className="flex items-start gap-1 py-1.5 pr-2 pl-3">
        <p className="wrap-anywhere line-clamp-4 flex-1 pt-1 font-mono text-sm">
          {method} {url}
        </p>
        <IconButton icon={X} label="Close the details" onClick={onClose} />
      </div>
      {error && <ErrorState title="Could not read the request" message={error} onRetry={reload} />}
      <Section title="Failure" text={failure} />
      <Section title="Request body" text={data?.requestBody} />
      {body?.isBase64 && mimeType?.startsWith('image/') && (
        <img src={`data:${mimeType};base64,${body.data}`} alt="The response" className="mx-3 mb-2 max-h-40" />
      )}
      <Section title="Response body" text={body?.isBase64 ? undefined : body?.data} />
      <Section title="Response headers" text={lines(data?.responseHeaders)} />
      <Section title="Request headers" text={lines(data?.requestHeaders)} />
    </section>
  );
}

export function NetworkLog({ tab, filter, onlyErrors }: LogProps): ReactNode {
  const all = useCollection('tabRequests', tab.tabId);
  const [selectedId, setSelectedId] = useState<number>();
  const entries = useMemo(
    () =>
      all
        ?.filter(
          (entry) => (!onlyErrors || hasFailed(entry)) && `${entry.type} ${entry.url}`.toLowerCase().includes(filter),
        )
        .sort((a, b) => a.id - b.id),
    [all, filter, onlyErrors],
  );
  if (!entries) return <Loading />;
  if (entries.length === 0)
    return <EmptyState title={all?.length ? 'No request matches' : 'The page has asked for nothing'} />;
  const selected = entries.find(({ id }) => id === selectedId);
  return (
    <div className="flex min-h-0 flex-1">
      <div className="@container flex min-w-0 flex-1 flex-col">
        <FollowingList label="Requests" entries={entries}>
          {(entry) => {
            const { id, status, method, url, type, bytes, durationMs, error } = entry;
            const [path, query] = (url.startsWith(`${entry.origin}/`) ? url.slice(entry.origin.length) : url).split(
              /(\?.*)/,
            );
            const figures = (
              <span className="flex text-right tabular-nums @max-xs:hidden">
                <span className="w-18 @max-md:hidden">{type}</span>
                <span className="w-16">{durationMs !== null && formatBytes(bytes)}</span>
                <span className="w-16">{durationMs === null ? 'pending' : formatDuration(durationMs)}</span>
              </span>
            );
            const outcome = (
              <span
                className={clsx('w-9 shrink-0 text-sm tabular-nums', hasFailed(entry) ? 'text-danger' : 'text-muted')}
              >
                {status ?? (error ? 'failed' : '…')}
              </span>
            );
            return (
              <ListRow
                icon={outcome}
                detail={query}
                trailing={figures}
                isSelected={id === selectedId}
                data-tip={url.slice(0, 300)}
                onClick={() => setSelectedId(id)}
              >
                {/* Right to left, so that a long path loses its start and keeps its name. */}
                <span dir="rtl" className={clsx('block truncate font-mono text-sm', hasFailed(entry) && 'text-danger')}>
                  <bdi dir="ltr">{method === 'GET' ? path : `${method} ${path}`}</bdi>
                </span>
              </ListRow>
            );
          }}
        </FollowingList>
      </div>
      {selected && (
        <Details
          key={`${selected.id} ${selected.durationMs}`}
          entry={selected}
          onClose={() => setSelectedId(undefined)}
        />
      )}
    </div>
  );
}
