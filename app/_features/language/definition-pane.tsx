import type { ReactNode } from 'react';
import { useQuery } from '@/_client/index.ts';
import { TextView } from '@/_features/editor/index.tsx';
import type { PaneProps } from '@/_shell/index.ts';
import { Badge, ErrorState, FileIcon, Loading, Toolbar, ToolbarTitle } from '@/_ui/index.ts';

/** A file outside the project in which something is defined. */
export default function DefinitionPane({ pane, reveal, focusRequest }: PaneProps): ReactNode {
  const { data, error, reload } = useQuery('language_read_definition', { file: pane.key });
  if (error) return <ErrorState title="Could not read the file" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  return (
    <div className="flex size-full flex-col">
      <Toolbar>
        <ToolbarTitle icon={<FileIcon path={pane.key} />} detail={<Badge>Outside the project, read-only</Badge>}>
          {pane.key}
        </ToolbarTitle>
      </Toolbar>
      <TextView path={pane.key} text={data.text} reveal={reveal} focusRequest={focusRequest} />
    </div>
  );
}
