import { type ReactNode, useState } from 'react';
import { Button, Dialog, Field, Input, Textarea } from '@/_ui/index.ts';

interface Props {
  onStart(acp: { command: string; args: string[]; env: Record<string, string> }): unknown;
  onClose(): void;
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

export function CustomAgentDialog({ onStart, onClose }: Props): ReactNode {
  const [command, setCommand] = useState('');
  const [args, setArgs] = useState('');
  const [env, setEnv] = useState('');
  const pairs = linesOf(env).map((line) => /^(\w+)=(.*)$/.exec(line)?.slice(1));
  const isValid = pairs.every(Boolean);
  const start = (): void => {
    if (!isValid) return;
    onClose();
    onStart({
      command: command.trim(),
      args: linesOf(args),
      env: Object.fromEntries(pairs.filter((pair) => pair !== undefined)),
    });
  };
  return (
    <Dialog
      title="Start a custom agent"
      description="Any program that speaks the Agent Client Protocol. It runs with your authority, and Berth cannot turn off the tools of one that it does not know."
      onClose={onClose}
      onSubmit={start}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary">
            Start
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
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
            className="font-mono text-sm"
            spellCheck={false}
            value={args}
            placeholder="--acp"
            onChange={(event) => setArgs(event.target.value)}
          />
        </Field>
        <Field
          label="Environment, one a line"
          hint="Kept with your keys."
          error={isValid ? undefined : 'Write each as NAME=value.'}
        >
          <Textarea
            className="font-mono text-sm"
            spellCheck={false}
            value={env}
            placeholder="NAME=value"
            onChange={(event) => setEnv(event.target.value)}
          />
        </Field>
      </div>
    </Dialog>
  );
}
