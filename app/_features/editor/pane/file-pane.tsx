import { mediaTypeOf } from '@protocol/files/editor.ts';
import { pathOfTab } from '@protocol/files/editor-tabs.ts';
import { lazy, type ReactNode, useMemo } from 'react';
import type { PaneProps } from '@/_shell/index.ts';
import { Boundary, ErrorState } from '@/_ui/index.ts';
import { loadMonaco } from '../monaco/api.ts';
import { warmUp } from '../monaco/pool.ts';
import { loadFiles } from '../open.ts';
import { useEditors } from '../state.ts';
import { Link } from '../sync/link.ts';
import { deliverLeftovers } from '../sync/outbox.ts';
import { Header } from './header.tsx';
import { TextPane } from './text-pane.tsx';

const MediaPreview = lazy(() => import('../previews/media-preview.tsx'));

/** Gets ready what the first file will need, and hands in what earlier windows typed while offline. */
export async function prepare(projectId: string): Promise<void> {
  Link.of(projectId);
  await Promise.all([deliverLeftovers(), loadMonaco().then(warmUp), loadFiles(), import('./status.tsx')]);
}

export default function FilePane(props: PaneProps): ReactNode {
  const { pane, projectId } = props;
  const path = pathOfTab(useEditors(({ ahead }) => (ahead?.paneId === pane.paneId ? ahead.key : pane.key)));
  const file = useMemo(() => (projectId === null ? undefined : { projectId, path }), [projectId, path]);
  if (!file) return <ErrorState title="This space has no project" message={`Open the folder that holds ${path}.`} />;
  const type = mediaTypeOf(path);
  if (!type || type === 'image/svg+xml') return <TextPane {...props} file={file} />;
  return (
    <div className="flex size-full flex-col">
      <Header file={file} />
      <Boundary>
        <MediaPreview key={path} file={file} />
      </Boundary>
    </div>
  );
}
