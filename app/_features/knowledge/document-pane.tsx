import clsx from 'clsx';
import { BookOpen, ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useChannel, useQuery } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import { ErrorState, IconButton, Loading, ScrollRegion, Toolbar, ToolbarTitle } from '@/_ui/index.ts';

const PART_LINES = 1000;

/** A document's text as it was indexed, a part at a time. */
export default function DocumentPane({ pane, projectId, reveal }: PaneProps): ReactNode {
  const line = Number(reveal?.line) || 0;
  const endLine = Number(reveal?.endLine) || line;
  const partOfLine = Math.floor(Math.max(0, line - 1) / PART_LINES);
  const [turned, setTurned] = useState({ reveal, part: partOfLine });
  const part = turned.reveal === reveal ? turned.part : partOfLine;
  const startLine = part * PART_LINES + 1;
  const { data, error, isLoading, reload } = useQuery('knowledge_read', {
    projectId: projectId ?? '',
    path: pane.key,
    startLine,
    lines: PART_LINES,
  });
  useChannel('referenceChanges', undefined, (update) => update.type === 'events' && reload());
  const marked = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (reveal && !isLoading) marked.current?.scrollIntoView({ block: 'center' });
  }, [reveal, isLoading]);

  if (error) return <ErrorState title={`${pane.title} cannot be shown`} message={error} onRetry={reload} />;
  if (!data || isLoading) return <Loading />;
  const turnTo = (next: number): void => setTurned({ reveal, part: next });
  const lines = data.text.split('\n').map((text, index) => ({ text, number: startLine + index }));
  return (
    <div className="flex size-full flex-col">
      <Toolbar>
        <ToolbarTitle icon={<BookOpen className="text-faint" />}>{pane.key}</ToolbarTitle>
        {data.totalLines > PART_LINES && (
          <>
            <IconButton
              icon={ChevronLeft}
              label="Earlier lines"
              disabled={part === 0}
              onClick={() => turnTo(part - 1)}
            />
            <span className="text-muted text-sm">
              Part {part + 1} of {Math.ceil(data.totalLines / PART_LINES)}
            </span>
            <IconButton
              icon={ChevronRight}
              label="Later lines"
              disabled={startLine + PART_LINES > data.totalLines}
              onClick={() => turnTo(part + 1)}
            />
          </>
        )}
      </Toolbar>
      <ScrollRegion label={`Text of ${pane.title}`} data-autofocus className="flex-1 py-3 outline-none">
        {lines.map(({ text, number }) => (
          <div
            key={number}
            ref={number === line ? marked : undefined}
            className={clsx(
              'flex gap-4 pr-6',
              number >= line && number <= endLine && 'bg-selected',
              text.startsWith('\f') && 'relative mt-6 before:absolute before:inset-x-0 before:-top-3 before:border-t',
            )}
          >
            <span
              aria-hidden
              className="w-12 shrink-0 select-none text-right text-faint text-sm tabular-nums leading-5"
            >
              {number}
            </span>
            <span className={clsx('wrap-anywhere max-w-3xl whitespace-pre-wrap', /^#+ /.test(text) && 'font-semibold')}>
              {text.replace('\f', '')}
            </span>
          </div>
        ))}
      </ScrollRegion>
    </div>
  );
}
