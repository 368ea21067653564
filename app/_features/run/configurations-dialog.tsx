import type { RunConfiguration } from '@protocol/processes/run.ts';
import { messageOf } from '@protocol/result.ts';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useQuery } from '@/_client/index.ts';
import {
  Badge,
  Button,
  Checkbox,
  Dialog,
  ErrorState,
  Field,
  Input,
  ListRow,
  Loading,
  Textarea,
  variablesOf,
} from '@/_ui/index.ts';

interface Draft {
  /** The configuration that it started from. */
  original?: RunConfiguration | undefined;
  name: string;
  command: string;
  folder: string;
  variables: string;
  isDefault: boolean;
}

function draftOf(original: RunConfiguration | undefined, serverName: string | null): Draft {
  const { name = '', command = '', folder = '', env = {} } = original ?? {};
  const variables = Object.entries(env).map(
    ([key, value]) => `${key}=${/\n|^["' ]| $/.test(value) ? `"${value}"` : value}`,
  );
  return {
    original,
    name,
    command,
    folder,
    variables: variables.join('\n'),
    isDefault: name === serverName,
  };
}

export default function ConfigurationsDialog({
  projectId,
  onClose,
}: {
  projectId: string;
  onClose(): void;
}): ReactNode {
  const { data, error, reload } = useQuery('project_inspect', { projectId });
  const [edited, setDraft] = useState<Draft>();
  const [failure, setFailure] = useState<string>();
  const { configurations = [], defaultName = null, serverName = null } = data ?? {};
  const draft =
    edited ??
    draftOf(
      configurations.find(({ name }) => name === defaultName),
      serverName,
    );
  const { original, name, command, folder, variables, isDefault } = draft;
  const change = (fields: Partial<Draft>): void => setDraft({ ...draft, ...fields });
  const select = (configuration: RunConfiguration | undefined): void => {
    setDraft(draftOf(configuration, serverName));
    setFailure(undefined);
  };
  const savedName = original?.source === 'saved' ? original.name : undefined;

  const save = async (): Promise<void> => {
    const isTaken = configurations.some(
      (each) => each.source === 'saved' && each.name === name.trim() && each.name !== savedName,
    );
    if (isTaken) throw new Error(`A configuration named ${name} exists already.`);
    await call('configuration_save', { projectId, name, command, folder, env: variablesOf(variables), isDefault });
    if (savedName && savedName !== name.trim()) await call('configuration_delete', { projectId, name: savedName });
  };
  const finish = (work: Promise<unknown>): Promise<void> =>
    work.then(onClose, (reason) => setFailure(messageOf(reason)));

  return (
    <Dialog
      title="Run configurations"
      size="lg"
      onClose={onClose}
      onSubmit={() => finish(save())}
      confirmLabel="Save"
      canSubmit={Boolean(name.trim() && command.trim())}
      error={failure}
      aside={
        savedName && (
          <Button onClick={() => finish(call('configuration_delete', { projectId, name: savedName }))}>Delete</Button>
        )
      }
    >
      <div className="flex min-h-84 gap-4">
        {error && <ErrorState title="Could not read the project" message={error} onRetry={reload} />}
        {!error && !data && <Loading />}
        {data && (
          <>
            <div data-rows className="max-h-96 w-56 shrink-0 overflow-y-auto rounded-md border py-1">
              {configurations.map((each) => (
                <ListRow
                  key={each.name}
                  isSelected={each.name === original?.name}
                  trailing={each.source === 'saved' && <Badge>Saved</Badge>}
                  onClick={() => select(each)}
                >
                  {each.name}
                </ListRow>
              ))}
              <ListRow icon={<Plus className="text-faint" />} isSelected={!original} onClick={() => select(undefined)}>
                New configuration
              </ListRow>
            </div>
            <div className="flex min-w-0 flex-1 flex-col gap-3">
              <Field label="Name">
                <Input autoFocus value={name} onChange={(event) => change({ name: event.target.value })} />
              </Field>
              <Field label="Command">
                <Input
                  className="font-mono"
                  placeholder="npm run dev"
                  value={command}
                  onChange={(event) => change({ command: event.target.value })}
                />
              </Field>
              <Field label="Folder">
                <Input
                  placeholder="The project's own"
                  value={folder}
                  onChange={(event) => change({ folder: event.target.value })}
                />
              </Field>
              <Field label="Environment" hint="One NAME=value a line. Kept in Berth's data folder, not in the project.">
                <Textarea
                  className="max-h-32 min-h-16 font-mono"
                  placeholder="PORT=3000"
                  spellCheck={false}
                  value={variables}
                  onChange={(event) => change({ variables: event.target.value })}
                />
              </Field>
              <Checkbox
                label="Default: Run and attempts start this one"
                checked={isDefault}
                onChange={(checked) => change({ isDefault: checked })}
              />
            </div>
          </>
        )}
      </div>
    </Dialog>
  );
}
