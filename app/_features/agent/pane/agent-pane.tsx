import { MessageSquareOff } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useItem } from '@/_client/index.ts';
import { closePane, type PaneProps } from '@/_shell/index.ts';
import { Button, EmptyState, Loading } from '@/_ui/index.ts';
import { announcements, NEW, onScreen } from '../open.ts';
import { ConversationView } from './conversation-view.tsx';
import { NewConversation } from './new-conversation.tsx';

export default function AgentPane(props: PaneProps): ReactNode {
  const { pane, projectId, isVisible } = props;
  const conversation = useItem('conversations', pane.key, projectId ?? '');
  useEffect(() => {
    if (!isVisible) return;
    onScreen.add(pane.key);
    announcements.get(pane.key)?.();
    return () => void onScreen.delete(pane.key);
  }, [isVisible, pane.key]);

  if (pane.key === NEW && projectId) return <NewConversation {...props} projectId={projectId} />;
  if (conversation) return <ConversationView key={pane.key} {...props} conversation={conversation} />;
  if (conversation === undefined) return <Loading />;
  return (
    <EmptyState icon={MessageSquareOff} title="This conversation is gone" description="It has been deleted.">
      <Button onClick={() => closePane(pane.paneId)}>Close tab</Button>
    </EmptyState>
  );
}
