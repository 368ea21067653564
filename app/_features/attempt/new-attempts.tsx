import type { ToolInput } from '@api';
import { MAX_ATTEMPTS_AT_A_TASK } from '@protocol/agents/attempt-limits.ts';
import type { Mode } from '@protocol/caller.ts';
import { failureOf, type ToolFailure } from '@protocol/result.ts';
import { Bot, Columns3, Plus, X } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { call, useCollection, useSetting } from '@/_client/index.ts';
import { closePane, openPane, type PaneProps } from '@/_shell/index.ts';
import {
  Banner,
  Boundary,
  Button,
  Field,
  formatCount,
  formatRelativeTime,
  IconButton,
  ListRow,
  Textarea,
  tryTo,
} from '@/_ui/index.ts';
import { ModePicker } from '../agent/index.tsx';
import { pickModel } from '../model/index.ts';

type Acp = NonNullable<ToolInput<'agent_attempts_run'>['acp']>[number];

interface Engine {
  name: string;
  acp?: Acp;
}

async function pickEngine(): Promise<Engine | undefined> {
  const { presets } = await call('agent_presets', {});
  const picked = await pickModel<Engine>(
    presets.map(({ preset, name }) => ({ value: { name, acp: { preset } }, label: name, group: 'Agents, over ACP' })),
  );
  return typeof picked === 'string' ? { name: picked } : picked;
}

function showGroup(groupId: string, task: string): Promise<unknown> {
  return openPane({ kind: 'attempts', key: groupId, title: task.replace(/\s+/g, ' ').slice(0, 60), focus: true });
}

function Earlier({ projectId }: { projectId: string }): ReactNode {
  const attempts = useCollection('attempts', projectId) ?? [];
  const groups = new Map(attempts.map((attempt) => [attempt.groupId, attempt]));
  if (groups.size === 0) return null;
  return (
    <section aria-label="Earlier tasks" data-rows className="mt-4 flex flex-col">
      <h3 className="mb-1 font-medium text-muted text-sm">Earlier tasks</h3>
      {[...groups.values()].reverse().map(({ groupId, task, createdAt }) => (
        <ListRow
          key={groupId}
          icon={<Columns3 className="size-3.5 text-faint" />}
          trailing={formatRelativeTime(createdAt)}
          onClick={() => showGroup(groupId, task)}
        >
          {task}
        </ListRow>
      ))}
    </section>
  );
}

export default function NewAttempts({ pane, projectId }: PaneProps): ReactNode {
  const defaults = { model: useSetting<string>('models.default'), mode: useSetting<Mode>('agents.mode') };
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState<Engine[]>();
  const [chosenMode, setMode] = useState<Mode>();
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<ToolFailure>();
  if (!projectId) return null;
  const engines = chosen ?? (defaults.model ? [{ name: defaults.model }, { name: defaults.model }] : []);
  const mode = chosenMode ?? defaults.mode ?? 'ask';

  const add = async (): Promise<void> => {
    const engine = await pickEngine();
    if (engine) setChosen([...engines, engine]);
  };
  const start = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    setBusy(true);
    setFailure(undefined);
    try {
      const models = engines.flatMap(({ name, acp }) => (acp ? [] : [name]));
      const acp = engines.flatMap((engine) => engine.acp ?? []);
      const [first] = (await call('agent_attempts_run', { projectId, text, models, acp, mode })).attempts;
      if (first) await showGroup(first.groupId, first.task);
      await closePane(pane.paneId, { force: true });
    } catch (error) {
      setFailure(failureOf(error));
      setBusy(false);
    }
  };
  const initialise = async (): Promise<void> => {
    if (await tryTo('make the repository', call('git_init', { projectId }))) setFailure(undefined);
  };

  return (
    <div className="size-full overflow-y-auto">
      {failure?.message.includes('git_init') ? (
        <Banner
          tone="warning"
          actions={
            <Button size="sm" onClick={initialise}>
              Make it one
            </Button>
          }
        >
          Attempts work in git worktrees, and this project is not a repository.
        </Banner>
      ) : (
        failure && <Banner tone="danger">{failure.message}</Banner>
      )}
      <form onSubmit={start} className="mx-auto flex max-w-xl flex-col gap-4 p-6">
        <header>
          <h2 className="font-semibold text-lg">One task, several attempts</h2>
          <p className="text-muted">
            Each agent starts from your files as they are saved now, with its own worktree, dev server and cookies. You
            compare the results and merge one.
          </p>
        </header>
        <Field label="Task">
          <Textarea
            data-autofocus
            className="max-h-80 min-h-24"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </Field>
        {engines.length > 0 && (
          <ol aria-label="Agents" className="divide-y rounded-lg border">
            {engines.map(({ name }, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a model may repeat, and a row has no state
              <li key={index} className="flex h-8 items-center gap-2 pr-1 pl-2.5">
                <Bot className="size-3.5 text-faint" />
                <span className="flex-1 truncate">{name}</span>
                <IconButton
                  icon={X}
                  label={`Remove attempt ${index + 1}`}
                  onClick={() => setChosen(engines.toSpliced(index, 1))}
                />
              </li>
            ))}
          </ol>
        )}
        <div className="flex flex-wrap items-center gap-2">
          <Button
            icon={Plus}
            disabled={engines.length >= MAX_ATTEMPTS_AT_A_TASK}
            onClick={() => tryTo('choose the model', add)}
          >
            Add a model or agent
          </Button>
          <Boundary isQuiet>
            <ModePicker mode={mode} onChange={setMode} />
          </Boundary>
          <Button
            type="submit"
            variant="primary"
            className="ml-auto"
            isBusy={isBusy}
            disabled={!text.trim() || engines.length === 0}
          >
            Start {engines.length > 0 ? formatCount(engines.length, 'attempt') : 'attempts'}
          </Button>
        </div>
        <Earlier projectId={projectId} />
      </form>
    </div>
  );
}
