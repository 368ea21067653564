import type { EntryOf, TurnFile } from '@protocol/agents/agents.ts';
import { Check, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Badge, Button, Checkbox, capitalize, Dialog, formatCount, toast, tryTo } from '@/_ui/index.ts';

interface Props {
  agentId: string;
  entry: EntryOf<'turn'>;
  /** One file of the turn. The default is all that are not yet kept or undone. */
  file?: TurnFile | undefined;
}

export function FileState({ file: { verdict, author, change } }: { file: TurnFile }): ReactNode {
  if (verdict !== 'open') return <Badge tone={verdict === 'kept' ? 'success' : 'neutral'}>{capitalize(verdict)}</Badge>;
  if (author === 'agent') return <span className="text-faint text-sm">{capitalize(change)}</span>;
  return (
    <Badge tone="warning" data-tip="It changed while a command ran, so it may not be the agent's work.">
      {capitalize(change)}, author unclear
    </Badge>
  );
}

function UnclearDialog({
  files,
  onUndo,
  onClose,
}: {
  files: TurnFile[];
  onUndo(confirmed: string[]): void;
  onClose(): void;
}): ReactNode {
  const [confirmed, setConfirmed] = useState<string[]>([]);
  return (
    <Dialog
      title="Did the agent make these changes?"
      description="They happened while its commands ran, so they could also be yours or another program's. Tick those to undo along with its own edits."
      onClose={onClose}
      onSubmit={() => onUndo(confirmed)}
      confirmLabel="Undo changes"
      aside={<Button onClick={() => setConfirmed(files.map(({ path }) => path))}>Tick all</Button>}
    >
      <div className="flex max-h-64 flex-col gap-1.5 overflow-y-auto p-0.5">
        {files.map(({ path, change }) => (
          <Checkbox
            key={path}
            label={`${path} (${change})`}
            checked={confirmed.includes(path)}
            onChange={(isOn) => setConfirmed(isOn ? [...confirmed, path] : confirmed.filter((each) => each !== path))}
          />
        ))}
      </div>
    </Dialog>
  );
}

/** Keep and Undo, for a turn or one of its files. */
export function VerdictButtons({ agentId, entry: { seq, files }, file }: Props): ReactNode {
  const [stage, setStage] = useState<'asking' | 'undoing'>();
  const chosen = file
    ? [file].filter(({ verdict }) => verdict !== 'undone')
    : files.filter(({ verdict }) => verdict === 'open');
  const unclear = chosen.filter(({ author }) => author !== 'agent');
  const target = { agentId, seq, paths: file && [file.path] };
  if (chosen.length === 0) return null;

  const undo = async (confirm: string[]): Promise<void> => {
    setStage('undoing');
    const conflicts = (await tryTo('undo the changes', call('agent_undo', { ...target, confirm })))?.conflicts ?? [];
    setStage(undefined);
    if (conflicts.length === 0) return;
    const description = `The same lines have been changed since, so nothing was overwritten: ${conflicts.slice(0, 5).join(', ')}`;
    toast(`${formatCount(conflicts.length, 'file')} could not be undone`, { tone: 'warning', description });
  };
  const noun = file ? 'file' : 'all';
  return (
    <>
      <Button
        size="sm"
        variant="ghost"
        icon={Undo2}
        isBusy={stage === 'undoing'}
        onClick={() => (unclear.length > 0 ? setStage('asking') : undo([]))}
      >
        Undo {noun}
      </Button>
      {file?.verdict !== 'kept' && (
        <Button
          size="sm"
          variant="ghost"
          icon={Check}
          onClick={() => tryTo('keep the changes', call('agent_keep', target))}
        >
          Keep {noun}
        </Button>
      )}
      {stage === 'asking' && <UnclearDialog files={unclear} onUndo={undo} onClose={() => setStage(undefined)} />}
    </>
  );
}
