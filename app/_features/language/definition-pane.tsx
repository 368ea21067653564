import type { ReactNode } from 'react';
import { useQuery } from '@/_client/index.ts';
import { TextView } from '@/_features/editor/index.tsx';
import type { PaneProps } from '@/_shell/index.ts';
import { ErrorState, Loading, Toolbar } from '@/_ui/index.ts';

/** A file outside the project in which something is defined. */
export default function DefinitionPane({ pane, reveal, focusRequest }: PaneProps): ReactNode {
  const { data, error, reload } = useQuery('language_read_definition', { file: pane.key });
  if (error) return <ErrorState message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  return (
    <div className="flex size-full flex-col">
      <Toolbar className="px-3">
        <span className="min-w-0 flex-1 truncate text-muted">{pane.key}</span>
        <span className="shrink-0 text-muted">Outside the project, read-only</span>
      </Toolbar>
      <TextView path={pane.key} text={data.text} reveal={reveal} focusRequest={focusRequest} />
    </div>
  );
}
