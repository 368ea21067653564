import type { EntryOf, TurnFile } from '@protocol/agents/agents.ts';
import clsx from 'clsx';
import { ChevronRight, FileSymlink, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useQuery } from '@/_client/index.ts';
import { type DiffLine, DiffView, ErrorText, FileIcon, IconButton, Loading, Textarea } from '@/_ui/index.ts';
import { openFile } from '../../editor/index.tsx';
import { setComment, useComments } from './comments.ts';
import { FileState, VerdictButtons } from './verdicts.tsx';

interface Props {
  agentId: string;
  entry: EntryOf<'turn'>;
  file: TurnFile;
  review: string;
  startsOpen: boolean;
  /** A new object asks for it to be shown. */
  reveal: object | undefined;
}

export function FileReview({ agentId, entry, file, review, startsOpen, reveal }: Props): ReactNode {
  const { path } = file;
  const [isOpen, setOpen] = useState(startsOpen);
  const { data, error } = useQuery('agent_diff', isOpen ? { agentId, seq: entry.seq, path } : null);
  const comments = useComments(review).filter((comment) => comment.path === path);
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!reveal) return;
    setOpen(true);
    section.current?.parentElement?.scrollTo({ top: section.current.offsetTop });
  }, [reveal]);

  const commentOn = (line: DiffLine): string | undefined =>
    comments.find((each) => each.line.index === line.index)?.text;
  const below = (line: DiffLine): ReactNode => {
    const text = commentOn(line);
    if (text === undefined) return null;
    return (
      <div className="flex items-start gap-1 border-y bg-inset py-2 pr-2 pl-15 font-sans text-base">
        <Textarea
          autoFocus={text === ''}
          aria-label={`Your comment on line ${line.number}`}
          placeholder="What should change here?"
          className="max-w-xl"
          value={text}
          onChange={(event) => setComment(review, path, line, event.target.value)}
        />
        <IconButton
          icon={X}
          size="md"
          label="Remove comment"
          onClick={() => setComment(review, path, line, undefined)}
        />
      </div>
    );
  };

  const body = (): ReactNode => {
    if (error) return <ErrorText className="p-3">{error}</ErrorText>;
    if (!data) return <Loading />;
    if (!data.diff)
      return (
        <p className="p-3 text-muted">
          There is no text to compare: the file is binary, only its mode or encoding changed, or its record is gone.
        </p>
      );
    return (
      <DiffView
        diff={data.diff}
        className={file.verdict === 'undone' ? 'opacity-60' : ''}
        below={below}
        onComment={(line) => setComment(review, path, line, commentOn(line) ?? '')}
      />
    );
  };

  return (
    <section ref={section} aria-label={path} className="border-b">
      <div
        className={clsx(
          'sticky top-0 z-1 flex min-h-9 flex-wrap items-center gap-1 bg-canvas px-2',
          isOpen && 'border-b',
        )}
      >
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
          className="flex h-7 min-w-0 grow items-center gap-1.5 rounded-md"
        >
          <ChevronRight className={clsx('size-3.5 text-faint transition-transform', isOpen && 'rotate-90')} />
          <FileIcon path={path} />
          <span className="truncate font-medium">{path}</span>
          <FileState file={file} />
        </button>
        <VerdictButtons agentId={agentId} entry={entry} file={file} />
        {file.change !== 'deleted' && (
          <IconButton icon={FileSymlink} label={`Open ${path}`} onClick={() => openFile(path)} />
        )}
      </div>
      {isOpen && body()}
    </section>
  );
}
