import type { Side, Sides } from '@protocol/files/versions.ts';
import { Columns2, Equal, FileDigit, Rows2 } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Query } from '@/_client/index.ts';
import { DiffView } from '@/_features/editor/index.tsx';
import {
  Boundary,
  EmptyState,
  ErrorState,
  FileIcon,
  formatBytes,
  Loading,
  SegmentedControl,
  Toolbar,
  ToolbarTitle,
} from '@/_ui/index.ts';

type Layout = 'split' | 'inline';

const LAYOUTS = [
  { value: 'split', label: 'Side by side', icon: Columns2 },
  { value: 'inline', label: 'Inline', icon: Rows2 },
] as const;
const useLayout = create<{ layout: Layout }>()(
  persist((): { layout: Layout } => ({ layout: 'split' }), { name: 'berth.diff' }),
);

export interface SidesViewProps extends Pick<ComponentProps<typeof DiffView>, 'onMount'> {
  path: string;
  oldPath?: string | undefined;
  sides: Query<Sides>;
  /** Controls for the toolbar. */
  children?: ReactNode;
}

function sizeOf({ kind, size }: Side): string {
  return kind === 'absent' ? 'none' : formatBytes(size);
}

function Body({ path, sides: { data, error, reload }, onMount }: SidesViewProps): ReactNode {
  const { layout } = useLayout();
  if (error) return <ErrorState title="Could not read the diff" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  const { before, after } = data;
  const kinds = [before.kind, after.kind];
  if (kinds.includes('binary') || kinds.includes('large')) {
    const title = kinds.includes('large') ? 'Too large for a diff' : 'Binary file';
    return (
      <EmptyState icon={FileDigit} title={title} description={`Before: ${sizeOf(before)}. After: ${sizeOf(after)}.`} />
    );
  }
  const [original, modified] = [before, after].map(({ text }) => text.replaceAll('\r\n', '\n')) as [string, string];
  if (original === modified) {
    const description =
      before.size === after.size ? 'Its name or mode may have changed.' : 'Its line endings or its encoding differ.';
    return (
      <EmptyState
        icon={Equal}
        title={original === '' ? 'An empty file' : 'The text is the same'}
        description={original && description}
      />
    );
  }
  return (
    <Boundary>
      <DiffView
        original={original}
        modified={modified}
        path={path}
        inline={layout === 'inline' || kinds.includes('absent')}
        onMount={onMount}
      />
    </Boundary>
  );
}

/** Two versions of one file, under a toolbar. */
export default function SidesView(props: SidesViewProps): ReactNode {
  const { path, oldPath, children } = props;
  const { layout } = useLayout();
  return (
    <div className="flex size-full min-h-0 min-w-0 flex-1 flex-col">
      <Toolbar className="overflow-x-auto">
        <ToolbarTitle icon={<FileIcon path={path} />}>{oldPath ? `${oldPath} → ${path}` : path}</ToolbarTitle>
        {children}
        <SegmentedControl
          label="Diff layout"
          value={layout}
          options={LAYOUTS}
          onChange={(next) => useLayout.setState({ layout: next })}
        />
      </Toolbar>
      <div className="relative min-h-0 flex-1">
        <Body {...props} />
      </div>
    </div>
  );
}
