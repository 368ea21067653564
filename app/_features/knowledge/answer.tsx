import { targetOf } from '@protocol/agents/knowledge-paths.ts';
import { messageOf } from '@protocol/result.ts';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { call } from '@/_client/index.ts';
import { ErrorText, IconButton, Markdown, Spinner } from '@/_ui/index.ts';
import { openSource } from './open.ts';

function openCitation(link: string): boolean {
  const target = targetOf(link);
  if (target) void openSource(target.path, target.line);
  return target !== undefined;
}

export function Answer(props: { projectId: string; question: string; onClose(): void }): ReactNode {
  const { projectId, question, onClose } = props;
  const [reply, setReply] = useState<{ answer?: string; error?: string }>();
  useEffect(() => {
    const closed = new AbortController();
    call('knowledge_ask', { projectId, query: question }, { signal: closed.signal }).then(
      setReply,
      (error: unknown) => closed.signal.aborted || setReply({ error: messageOf(error) }),
    );
    return () => closed.abort();
  }, [projectId, question]);
  return (
    <section
      aria-label="Answer"
      aria-live="polite"
      className="mx-2 mb-2 shrink-0 rounded-lg border bg-surface p-2.5 pt-1.5"
    >
      <div className="-mr-1 flex items-center gap-1.5 font-medium text-muted text-sm">
        {!reply && <Spinner className="size-3.5" />}
        <span className="flex-1">{reply ? 'Answer' : 'Reading the sources…'}</span>
        <IconButton size="xs" icon={X} label={reply ? 'Close the answer' : 'Cancel'} onClick={onClose} />
      </div>
      {reply?.error && <ErrorText>{reply.error}</ErrorText>}
      {reply?.answer && <Markdown text={reply.answer} onLink={openCitation} />}
    </section>
  );
}
