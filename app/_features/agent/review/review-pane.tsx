import { FileDiff, Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useChannel, useQuery } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import { GonePane } from '@/_shell/index.ts';
import { Button, ErrorState, formatCount, Loading, Toolbar, tryTo } from '@/_ui/index.ts';
import { openConversation } from '../open.ts';
import { clearComments, messageFrom, useComments } from './comments.ts';
import { FileReview } from './file-review.tsx';
import { VerdictButtons } from './verdicts.tsx';

const OPEN_AT_FIRST = 12;
const PAGE = 100;

export default function ReviewPane({ pane, reveal }: PaneProps): ReactNode {
  const [agentId = '', seq = ''] = pane.key.split('/');
  const { data, error, reload } = useQuery('agent_read', { agentId, before: Number(seq) + 1, limit: 1 });
  const comments = useComments(pane.key).filter(({ text }) => text.trim());
  const [limit, setLimit] = useState(PAGE);
  useChannel('transcripts', agentId, (update) => {
    if (
      update.type === 'reset' ||
      update.events.some((event) => event.type === 'entry' && event.entry.seq === Number(seq))
    )
      reload();
  });

  const entry = data?.entries[0];
  if (error) return <ErrorState title="Could not read the changes" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  if (entry?.kind !== 'turn')
    return <GonePane paneId={pane.paneId} icon={FileDiff} title="This turn is not in the conversation" />;
  const send = async (): Promise<void> => {
    await call('agent_send', { agentId, text: messageFrom(comments) });
    clearComments(pane.key);
    await openConversation(agentId, data.conversation.title);
  };
  return (
    <div className="flex size-full flex-col">
      <Toolbar>
        <h2 className="shrink-0 pl-1 font-medium">{formatCount(entry.files.length, 'file')} changed</h2>
        <span className="min-w-0 flex-1 truncate pl-1 text-faint text-sm">
          {comments.length === 0 && "Click a line's number to comment"}
        </span>
        <VerdictButtons agentId={agentId} entry={entry} />
        {comments.length > 0 && (
          <Button size="sm" variant="primary" icon={Send} onClick={() => tryTo('send the comments', send)}>
            Send {formatCount(comments.length, 'comment')}
          </Button>
        )}
      </Toolbar>
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        {entry.files.slice(0, limit).map((file, index) => (
          <FileReview
            key={file.path}
            agentId={agentId}
            entry={entry}
            file={file}
            review={pane.key}
            startsOpen={index < OPEN_AT_FIRST}
            reveal={reveal?.path === file.path ? reveal : undefined}
          />
        ))}
        {entry.files.length > limit && (
          <Button variant="ghost" className="m-2" onClick={() => setLimit(limit + PAGE)}>
            Show more files
          </Button>
        )}
      </div>
    </div>
  );
}
