import { freeTabKey, pathOfTab } from '@protocol/files/editor-tabs.ts';
import { baseName } from '@protocol/files/paths.ts';
import type { Pane } from '@protocol/workbench/spaces.ts';
import { Code, Copy, File, History } from 'lucide-react';
import { lazy, type ReactNode, useEffect, useState } from 'react';
import { readCollection, useCollection, useItem } from '@/_client/index.ts';
import {
  currentPanes,
  type Feature,
  type PaneProps,
  runCommand,
  StatusItem,
  type TabState,
  useActivePane,
  useProjectId,
} from '@/_shell/index.ts';
import { Boundary, copyText, FileIcon } from '@/_ui/index.ts';
import { exportEntries } from '../document/index.ts';
import { commands } from './commands.ts';
import type { TextModel } from './monaco/api.ts';
import type { DiffViewProps } from './monaco/diff-editor.tsx';
import type { TextViewProps } from './monaco/read-only-editor.tsx';
import { fetchAhead, filePathOf, loadFiles, openFile, openHistory } from './open.ts';
import { useEditors } from './state.ts';

export {
  type EditorContext,
  fileOf,
  type Monaco,
  onEditor,
  type TextModel,
  uriOf,
} from './monaco/api.ts';

export { fetchAhead, filePathOf, openFile, openHistory };

/** Long enough for the file tree to have the network and the processor to itself. */
const PREFETCH_DELAY_MS = 600;

const DiffEditor = lazy(() => import('./monaco/diff-editor.tsx'));
const ReadOnlyEditor = lazy(() => import('./monaco/read-only-editor.tsx'));
const FileStatus = lazy(() => import('./pane/status.tsx'));
const loadPane = (): Promise<typeof import('./pane/file-pane.tsx')> => import('./pane/file-pane.tsx');
const LazyPane = lazy(loadPane);
/** Set by the prefetch, since `lazy` would suspend once even for code that has arrived. */
let LoadedPane: ((props: PaneProps) => ReactNode) | undefined;

/** Two texts side by side in Monaco. It fills its parent. */
export function DiffView(props: DiffViewProps): ReactNode {
  return (
    <Boundary>
      <DiffEditor {...props} />
    </Boundary>
  );
}

/** Text that is no file of the project, to read in Monaco. It fills the rest of a column. */
export function TextView(props: TextViewProps): ReactNode {
  return (
    <Boundary>
      <ReadOnlyEditor {...props} />
    </Boundary>
  );
}

/** A project file's model, whether or not it has a tab. Edits to it become its draft. */
export async function holdModel(projectId: string, path: string): Promise<{ model: TextModel; release(): void }> {
  return (await loadFiles()).holdModel({ projectId, path });
}

/** Resolves once the server has all that was typed in a file, so that a tool sees the text on screen. */
export async function whenSent(projectId: string, path: string): Promise<void> {
  await (await loadFiles()).whenSent({ projectId, path });
}

function FilePane(props: PaneProps): ReactNode {
  const [Component] = useState(() => LoadedPane ?? LazyPane);
  return <Component {...props} />;
}

function useTab(pane: Pane, projectId: string | null): TabState {
  const path = pathOfTab(pane.key);
  const draft = useItem('drafts', `${projectId}/${path}`, projectId ?? '');
  const isTyped = useEditors(({ unsaved }) => unsaved[`${projectId}/${path}`]);
  const tone = draft?.hasConflicts ? 'warning' : undefined;
  return {
    title: baseName(path),
    icon: <FileIcon path={path} />,
    tooltip: path,
    isDirty: isTyped || Boolean(draft),
    tone,
  };
}

async function confirmClose(pane: Pane, projectId: string | null): Promise<boolean> {
  const path = pathOfTab(pane.key);
  const key = `${projectId}/${path}`;
  const isDirty = useEditors.getState().unsaved[key] || readCollection('drafts', projectId ?? '')?.has(key);
  const isLastTab = !currentPanes().some((other) => other.paneId !== pane.paneId && filePathOf(other) === path);
  return projectId && isDirty && isLastTab ? (await import('./actions.ts')).confirmClose({ projectId, path }) : true;
}

function ActiveFileStatus(): ReactNode {
  const paneId = useActivePane()?.paneId ?? '';
  const active = useEditors(({ panes }) => panes[paneId]);
  return active && <FileStatus {...active} />;
}

function UnsavedStatus({ projectId }: { projectId: string | null }): ReactNode {
  const count = useCollection('drafts', projectId ?? '')?.length;
  return count ? (
    <StatusItem tooltip="Show unsaved files" onClick={() => runCommand('editor.showUnsaved')}>
      {count} unsaved
    </StatusItem>
  ) : null;
}

function Prefetch(): ReactNode {
  const projectId = useProjectId();
  useEffect(() => {
    if (!projectId) return;
    const prefetch = async (): Promise<void> => {
      const pane = await loadPane();
      LoadedPane = pane.default;
      await pane.prepare(projectId);
    };
    // What fails here is tried again, and reported, when a file is opened.
    const timer = setTimeout(() => prefetch().catch(() => {}), PREFETCH_DELAY_MS);
    return () => clearTimeout(timer);
  }, [projectId]);
  return null;
}

export const feature: Feature = {
  panes: [
    {
      kind: 'editor',
      icon: File,
      component: FilePane,
      useTab,
      confirmClose,
      duplicate: ({ key, title, params }) => ({
        key: freeTabKey(
          pathOfTab(key),
          currentPanes().map((pane) => pane.key),
        ),
        title,
        params,
      }),
      tabMenu: ({ key }) => [
        { label: 'Copy path', icon: Copy, run: () => copyText(pathOfTab(key)) },
        { label: 'Local history', icon: History, run: () => openHistory(pathOfTab(key)) },
        ...exportEntries(pathOfTab(key)),
      ],
    },
    { kind: 'history', icon: History, component: lazy(() => import('./history/history-pane.tsx')) },
  ],
  commands,
  statusItems: [
    { id: 'editor.unsaved', order: 50, component: UnsavedStatus },
    { id: 'editor.file', side: 'right', order: 0, component: ActiveFileStatus },
  ],
  settingsPages: [{ id: 'editor', title: 'Editor', icon: Code, order: 20, keywords: 'prettier autosave font wrap' }],
  overlays: [Prefetch],
};
