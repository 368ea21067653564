import { describeNeed } from '@protocol/access/needs.ts';
import type { PermissionRequest } from '@protocol/access/permissions.ts';
import { unmasked } from '@protocol/files/text.ts';
import type { ReactNode } from 'react';
import { DiffView } from '@/_ui/index.ts';

function Code({ text }: { text: string }): ReactNode {
  return (
    <pre className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-inset px-2.5 py-2 font-mono text-sm">
      {unmasked(text)}
    </pre>
  );
}

/** Exactly what a request would do. Nothing is cut short: a long one scrolls. */
export function Details({ request: { needs, site, preview } }: { request: PermissionRequest }): ReactNode {
  const listed = needs.filter(({ kind }) => kind !== 'command' && kind !== 'connect');
  return (
    <>
      {preview.summary && <p className="wrap-anywhere">{unmasked(preview.summary)}</p>}
      {needs.length > 1 && listed.length > 0 && (
        <ul className="wrap-anywhere list-disc pl-4 text-muted">
          {listed.map((need) => (
            <li key={`${need.kind} ${need.target}`} className="first-letter:uppercase">
              {unmasked(describeNeed(need))}
            </li>
          ))}
        </ul>
      )}
      {site?.own && <p className="font-mono text-muted text-sm">{site.origin}</p>}
      {needs.map(
        ({ kind, target }) => (kind === 'command' || kind === 'connect') && <Code key={target} text={target} />,
      )}
      {preview.code && <Code text={preview.code} />}
      {preview.diff && <DiffView diff={unmasked(preview.diff)} className="shrink-0 rounded-md border bg-surface" />}
    </>
  );
}
