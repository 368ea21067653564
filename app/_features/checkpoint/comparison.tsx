import { baseName, parentOf } from '@protocol/files/paths.ts';
import type { FileChange } from '@protocol/files/versions.ts';
import { MARKS } from '@protocol/git/git.ts';
import { Equal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Boundary, EmptyState, FileIcon, ListRow, SectionHeader, VirtualList } from '@/_ui/index.ts';
import { ChangeMark } from './change-mark.tsx';

export interface ComparisonProps {
  changes: readonly FileChange[];
  emptyText: string;
  /** The file to show first. */
  initialPath?: string | undefined;
  /** Draws the selected file's diff. */
  children(change: FileChange): ReactNode;
}

/** A list of changed files, beside the diff of the one selected. */
export default function Comparison({ changes, emptyText, initialPath, children }: ComparisonProps): ReactNode {
  const [wanted, setWanted] = useState(initialPath);
  const selected = changes.find(({ path }) => path === wanted) ?? changes[0];
  if (!selected) return <EmptyState icon={Equal} title="No differences" description={emptyText} />;
  return (
    <div className="@container flex min-h-0 min-w-0 flex-1">
      <div className="flex min-w-0 flex-1 @3xl:flex-row flex-col">
        <div className="flex @3xl:max-h-none max-h-40 @3xl:w-56 shrink-0 flex-col @3xl:border-r border-b @3xl:border-b-0 pb-1">
          <SectionHeader title="Files" count={changes.length} className="@3xl:h-9" />
          <VirtualList items={changes} getKey={({ path }) => path} className="flex-auto">
            {({ path, change }) => (
              <ListRow
                icon={<FileIcon path={path} />}
                detail={parentOf(path)}
                trailing={<ChangeMark mark={MARKS[change]} />}
                isSelected={path === selected.path}
                onClick={() => setWanted(path)}
              >
                {baseName(path)}
              </ListRow>
            )}
          </VirtualList>
        </div>
        <Boundary key={selected.path}>{children(selected)}</Boundary>
      </div>
    </div>
  );
}
