import { baseName, parentOf } from '@protocol/files/paths.ts';
import clsx from 'clsx';
import { ChevronRight, Replace, ReplaceAll, X } from 'lucide-react';
import { type ReactNode, type Ref, useMemo, useState } from 'react';
import { openFile } from '@/_features/editor/index.tsx';
import { Badge, FileIcon, IconButton, ListRow, VirtualList, type VirtualListHandle } from '@/_ui/index.ts';
import { byFile, type Occurrence } from './left-out.ts';

type Row = Occurrence | { key: string; occurrences: Occurrence[] };

/** How much of a line shows before the match, so that the match itself fits a narrow sidebar. */
const LEAD = 14;

function Excerpt({
  match: { text, textColumn },
  range: { column, length, replacement },
}: Omit<Occurrence, 'key'>): ReactNode {
  const start = column - textColumn;
  const before = text.slice(0, start).trimStart();
  const found = text.slice(start, start + length);
  return (
    <span className="whitespace-pre text-muted">
      {before.length > LEAD ? `…${before.slice(-LEAD)}` : before}
      {replacement === undefined ? (
        <mark className="rounded-xs bg-selection text-fg">{found}</mark>
      ) : (
        <>
          <del className="rounded-xs bg-removed text-danger">{found}</del>
          <ins className="rounded-xs bg-added text-success no-underline">{replacement.replace(/\r?\n/g, '↵')}</ins>
        </>
      )}
      {text.slice(start + length)}
    </span>
  );
}

interface ResultListProps {
  occurrences: Occurrence[];
  ref: Ref<VirtualListHandle>;
  onReplace: ((occurrences: Occurrence[]) => unknown) | undefined;
  onDismiss(occurrences: Occurrence[]): void;
}

export function ResultList({ occurrences, ref, onReplace, onDismiss }: ResultListProps): ReactNode {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const [current, setCurrent] = useState<string>();
  const rows = useMemo(() => {
    return [...byFile(occurrences)].flatMap(([key, own]): Row[] => [
      { key, occurrences: own },
      ...(folded.has(key) ? [] : own),
    ]);
  }, [occurrences, folded]);

  const draw = (row: Row): ReactNode => {
    const isFile = 'occurrences' in row;
    const own = isFile ? row.occurrences : [row];
    const actions = (
      <>
        {onReplace && (
          <IconButton
            size="xs"
            icon={isFile ? ReplaceAll : Replace}
            label={isFile ? 'Replace in this file' : 'Replace this'}
            onClick={() => onReplace(own)}
          />
        )}
        <IconButton
          size="xs"
          icon={X}
          label={isFile ? 'Leave this file out' : 'Leave this out'}
          onClick={() => onDismiss(own)}
        />
      </>
    );
    if (isFile) {
      const path = row.key;
      const toggle = (): void =>
        setFolded(new Set(folded.has(path) ? [...folded].filter((each) => each !== path) : [...folded, path]));
      const icon = (
        <>
          <ChevronRight className={clsx('-mx-1 size-3.5 text-faint', !folded.has(path) && 'rotate-90')} />
          <FileIcon path={path} />
        </>
      );
      return (
        <ListRow
          data-tip={path}
          icon={icon}
          detail={parentOf(path)}
          trailing={<Badge>{own.length}</Badge>}
          actions={actions}
          onClick={toggle}
        >
          {baseName(path)}
        </ListRow>
      );
    }
    const { key, match, range } = row;
    return (
      <ListRow
        depth={1}
        isSelected={key === current}
        trailing={match.line}
        actions={actions}
        onClick={({ detail }) => {
          setCurrent(key);
          const place = { line: match.line, column: range.column, length: range.length };
          // A key press counts no clicks.
          void openFile(match.path, { ...place, isPreview: detail < 2, focus: detail !== 1 });
        }}
      >
        <Excerpt match={match} range={range} />
      </ListRow>
    );
  };
  return (
    <VirtualList ref={ref} role="group" aria-label="Search results" items={rows} getKey={({ key }) => key}>
      {draw}
    </VirtualList>
  );
}
