import type { ToolInput } from '@api';
import type { Mode } from '@protocol/caller.ts';
import { Bot, Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { attempt, call, useCollection, useSetting } from '@/_client/index.ts';
import { activatePane, type PaneProps, runCommand, updatePane } from '@/_shell/index.ts';
import { Boundary, EmptyState, Loading, type PickItem, quickPick, toast, tryTo } from '@/_ui/index.ts';
import { pickModel, SetupGuide } from '../../model/index.ts';
import { Composer } from '../composer/composer.tsx';
import { addToDraft, type Draft, draftKeyOf, takeDraft } from '../composer/drafts.ts';
import { announceBegun } from '../composer/extensions.ts';
import { ModePicker, PickerButton } from '../composer/pickers.tsx';
import { NEW } from '../open.ts';
import { CustomAgentDialog } from './custom-agent-dialog.tsx';

type Acp = NonNullable<ToolInput<'agent_create'>['acp']>;

export function NewConversation({ pane, projectId, focusRequest }: PaneProps & { projectId: string }): ReactNode {
  const providers = useCollection('modelProviders');
  const defaults = { model: useSetting<string>('models.default'), mode: useSetting<Mode>('agents.mode') };
  const [chosen, setChosen] = useState<{ model?: string; mode?: Mode }>({});
  const [isCustomOpen, setCustomOpen] = useState(false);
  const { model, mode = 'ask' } = { ...defaults, ...chosen };
  const draftKey = draftKeyOf(NEW, projectId);

  const become = async (agentId: string): Promise<void> => {
    await updatePane(pane.paneId, { key: agentId });
    addToDraft(draftKeyOf(agentId, projectId), takeDraft(draftKey));
    activatePane(pane.paneId, { focus: true });
  };
  const startAcp = async (acp: Acp): Promise<void> => {
    const { agentId } = await call('agent_create', { projectId, acp, mode });
    await announceBegun({ projectId, agentId });
    await become(agentId);
    const result = await attempt('agent_connect', { agentId });
    // The pane itself offers a sign-in.
    if (!result.ok && !['PERMISSION_DENIED', 'CANCELLED'].includes(result.error.code)) {
      toast('Could not start the agent', { tone: 'danger', description: result.error.message });
    }
  };
  const acpItems = async (): Promise<PickItem<() => unknown>[]> => {
    const group = 'Agents, over ACP';
    const { presets } = await call('agent_presets', {});
    return [
      ...presets.map(({ preset, name, version }) => ({
        value: () => startAcp({ preset }),
        label: name,
        detail: version,
        group,
      })),
      { value: () => setCustomOpen(true), label: 'Custom command…', group },
    ];
  };
  const pickEngine = async (): Promise<string | undefined> => {
    const manage = {
      value: () => runCommand('settings.open', { page: 'models' }),
      label: 'Manage models…',
      group: 'Settings',
    };
    const picked = await pickModel([...(await acpItems()), manage]);
    if (typeof picked !== 'string') return void (await picked?.());
    setChosen((now) => ({ ...now, model: picked }));
    return picked;
  };
  const send = async (draft: Draft): Promise<boolean> => {
    const named = model || (await pickModel());
    if (!named) return false;
    const { agentId } = await call('agent_create', { projectId, model: named, mode });
    const sending = announceBegun({ projectId, agentId }).then(() => call('agent_send', { agentId, ...draft }));
    await sending.catch(async (error: unknown) => {
      await call('agent_delete', { agentId });
      throw error;
    });
    await become(agentId);
    return true;
  };

  if (!providers) return <Loading />;
  const acpWay = {
    icon: Plug,
    title: 'Use another agent',
    description: 'Claude, Codex, Gemini, OpenCode or Qwen, with your own sign-in.',
    run: () =>
      tryTo('start the agent', async () =>
        (await quickPick({ placeholder: 'Choose an agent', items: acpItems() }))?.(),
      ),
  };
  return (
    <div className="flex size-full flex-col">
      {providers.length === 0 ? (
        <Boundary>
          <SetupGuide otherWays={[acpWay]} />
        </Boundary>
      ) : (
        <>
          <EmptyState
            icon={Bot}
            tone="accent"
            title="What should change?"
            description="The agent edits, runs the app and tries it in the browser. You can review and undo each turn."
          />
          <div className="mx-auto w-full max-w-3xl px-3 pb-3">
            <Composer
              projectId={projectId}
              draftKey={draftKey}
              placeholder="Ask for a change. @ attaches files, tabs and terminals"
              focusRequest={focusRequest}
              onSend={send}
            >
              <PickerButton
                name="Model"
                value={model || 'Choose a model'}
                onClick={() => tryTo('choose the model', pickEngine)}
              />
              <ModePicker mode={mode} onChange={(next) => setChosen({ ...chosen, mode: next })} />
            </Composer>
          </div>
        </>
      )}
      {isCustomOpen && (
        <CustomAgentDialog
          onStart={(acp) => tryTo('start the agent', startAcp(acp))}
          onClose={() => setCustomOpen(false)}
        />
      )}
    </div>
  );
}
