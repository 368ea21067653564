import { type ReactNode, useState } from 'react';
import { Field, FormDialog, Input, linesOf, Textarea, variablesOf } from '@/_ui/index.ts';

interface Props {
  onStart(acp: { command: string; args: string[]; env: Record<string, string> }): unknown;
  onClose(): void;
}

export function CustomAgentDialog({ onStart, onClose }: Props): ReactNode {
  const [command, setCommand] = useState('');
  const [args, setArgs] = useState('');
  const [env, setEnv] = useState('');
  const start = (): void => {
    const acp = { command: command.trim(), args: linesOf(args), env: variablesOf(env) };
    // It can take minutes to start, which the pane shows.
    void onStart(acp);
  };
  return (
    <FormDialog
      title="Start a custom agent"
      description="Any program that speaks the Agent Client Protocol. It runs with your authority, and Berth cannot turn off the tools of one that it does not know."
      onClose={onClose}
      size="md"
      onSave={start}
      confirmLabel="Start"
    >
      <Field label="Program">
        <Input
          required
          value={command}
          placeholder="A name on the PATH, or a full path"
          onChange={(event) => setCommand(event.target.value)}
        />
      </Field>
      <Field label="Arguments, one a line">
        <Textarea
          className="font-mono"
          spellCheck={false}
          value={args}
          placeholder="--acp"
          onChange={(event) => setArgs(event.target.value)}
        />
      </Field>
      <Field label="Environment variables, one a line" hint="Kept in the key store.">
        <Textarea
          className="font-mono"
          spellCheck={false}
          value={env}
          placeholder="NAME=value"
          onChange={(event) => setEnv(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
