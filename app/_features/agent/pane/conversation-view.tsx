import type { Conversation } from '@protocol/agents/agents.ts';
import { Ellipsis, MessageSquarePlus } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { call } from '@/_client/index.ts';
import type { PaneProps } from '@/_shell/index.ts';
import { Badge, IconButton, Menu, quickPick, Toolbar, tryTo } from '@/_ui/index.ts';
import { pickModel } from '../../model/index.ts';
import { useShownInline } from '../../permission/index.ts';
import { conversationMenu } from '../actions.ts';
import { Composer } from '../composer/composer.tsx';
import { addToDraft, type Draft, draftKeyOf } from '../composer/drafts.ts';
import { ContextMeter, ModePicker, PickerButton } from '../composer/pickers.tsx';
import { NEW, openConversation } from '../open.ts';
import { Transcript } from '../transcript/transcript.tsx';
import { AcpBanners } from './acp-banners.tsx';
import { Plan, Queue } from './trays.tsx';

function EnginePickers({ conversation: { agentId, model, acp } }: { conversation: Conversation }): ReactNode {
  if (!acp) {
    const change = async (): Promise<void> => {
      const picked = await pickModel();
      if (picked) await call('agent_update', { agentId, model: picked });
    };
    return <PickerButton name="Model" value={model ?? ''} onClick={() => tryTo('change the model', change)} />;
  }
  return acp.options
    .filter(({ choices }) => choices.length > 1)
    .map(({ id: option, name, value, choices }) => {
      const change = async (): Promise<void> => {
        const picked = await quickPick({
          placeholder: name,
          items: choices.map((choice) => ({ value: choice.id, label: choice.name })),
        });
        if (picked) await call('agent_choose', { agentId, option, value: picked });
      };
      return (
        <PickerButton
          key={option}
          name={name}
          value={choices.find(({ id }) => id === value)?.name ?? value}
          onClick={() => tryTo(`change ${name}`, change)}
        />
      );
    });
}

export function ConversationView({
  conversation,
  isVisible,
  focusRequest,
}: PaneProps & { conversation: Conversation }): ReactNode {
  const { agentId, projectId, title, acp, mode, state, isRunning, isAsking, isUnread, activity } = conversation;
  const draftKey = draftKeyOf(agentId, projectId);
  useShownInline(agentId, isVisible);
  useEffect(() => {
    if (isVisible && isUnread) void tryTo('mark it as read', call('agent_update', { agentId, isUnread: false }));
  }, [agentId, isVisible, isUnread]);

  const send = async (draft: Draft): Promise<boolean> => Boolean(await call('agent_send', { agentId, ...draft }));
  const stop = async (): Promise<void> => {
    const stopped = await tryTo('stop the agent', call('agent_stop', { agentId }));
    addToDraft(draftKey, { text: stopped?.unsent.join('\n\n') });
  };

  return (
    <div className="flex size-full flex-col" data-state={state}>
      <Toolbar className="pl-3">
        <h2 className="truncate font-medium">{title}</h2>
        {acp && <Badge>{acp.name}</Badge>}
        {state === 'needsYou' && <Badge tone="warning">Needs you</Badge>}
        <IconButton
          className="ml-auto"
          icon={MessageSquarePlus}
          label="New conversation"
          onClick={() => openConversation(NEW)}
        />
        <Menu align="end" items={() => conversationMenu(conversation)}>
          <IconButton icon={Ellipsis} label="Conversation actions" />
        </Menu>
      </Toolbar>
      {acp && <AcpBanners agentId={agentId} acp={acp} />}
      <Transcript
        isVisible={isVisible}
        agentId={agentId}
        isRunning={isRunning}
        isAsking={isAsking}
        activity={activity}
      />
      <div className="mx-auto flex w-full max-w-3xl shrink-0 flex-col gap-1.5 px-3 pb-3">
        <Plan steps={conversation.plan} isRunning={isRunning || isAsking} />
        <Queue conversation={conversation} draftKey={draftKey} />
        <Composer
          agentId={agentId}
          projectId={projectId}
          draftKey={draftKey}
          placeholder={
            isAsking
              ? 'Answer the question'
              : isRunning
                ? 'Queue a message'
                : 'Reply. @ attaches files, tabs and terminals'
          }
          focusRequest={focusRequest}
          onSend={send}
          isWorking={isRunning || activity !== null}
          onStop={isRunning || isAsking || activity ? stop : undefined}
          meter={<ContextMeter conversation={conversation} />}
        >
          <EnginePickers conversation={conversation} />
          <ModePicker mode={mode} onChange={(next) => call('agent_update', { agentId, mode: next })} />
        </Composer>
      </div>
    </div>
  );
}
