import { MessageSquareOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useItem } from '@/_client/index.ts';
import { GonePane, type PaneProps } from '@/_shell/index.ts';
import { Loading } from '@/_ui/index.ts';
import { NEW, useOnScreen } from '../open.ts';
import { ConversationView } from './conversation-view.tsx';
import { NewConversation } from './new-conversation.tsx';

export default function AgentPane(props: PaneProps): ReactNode {
  const { pane, projectId, isVisible } = props;
  const conversation = useItem('conversations', pane.key, projectId ?? '');
  useOnScreen(pane.key, isVisible);

  if (pane.key === NEW && projectId) return <NewConversation {...props} projectId={projectId} />;
  if (conversation) return <ConversationView key={pane.key} {...props} conversation={conversation} />;
  if (conversation === undefined) return <Loading />;
  return (
    <GonePane
      paneId={pane.paneId}
      icon={MessageSquareOff}
      title="This conversation is gone"
      description="It has been deleted."
    />
  );
}
