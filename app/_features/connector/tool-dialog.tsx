import { HTTP_METHODS } from '@protocol/agents/connector-methods.ts';
import type { CustomTool } from '@protocol/agents/connectors.ts';
import { type ReactNode, useState } from 'react';
import { call, useCollection } from '@/_client/index.ts';
import { Field, FormDialog, Input, linesOf, pairsOf, Select, Textarea } from '@/_ui/index.ts';

import { useFields } from './use-fields.ts';

const KINDS = [
  { value: 'shell', label: 'Runs a command' },
  { value: 'http', label: 'Sends a request' },
] as const;
const METHODS = HTTP_METHODS.map((value) => ({ value, label: value }));

function parametersOf(text: string): CustomTool['parameters'] {
  return linesOf(text).map((line) => {
    const [, name = '', optional, description = ''] = /^([^:?]*)(\?)?:?(.*)$/.exec(line) ?? [];
    return { name: name.trim(), isRequired: !optional, description: description.trim() };
  });
}

/** Changes `tool`, or without it defines a new one. */
export function ToolDialog({ tool, onClose }: { tool?: CustomTool | undefined; onClose(): void }): ReactNode {
  const others = useCollection('customTools');
  const [kind, setKind] = useState<'shell' | 'http'>(tool?.url ? 'http' : 'shell');
  const [method, setMethod] = useState(tool?.method ?? 'GET');
  const [{ name, description, parameters, command, url, headers }, bind] = useFields({
    name: tool?.name ?? '',
    description: tool?.description ?? '',
    parameters: (tool?.parameters ?? [])
      .map((each) => `${each.name}${each.isRequired ? '' : '?'}: ${each.description}`)
      .join('\n'),
    command: tool?.command ?? '',
    url: tool?.url ?? '',
    headers: '',
  });
  const save = (): Promise<unknown> => {
    if (!tool && others?.some((each) => each.name === name)) throw new Error(`There is already a tool named ${name}.`);
    const action =
      kind === 'shell' ? { command } : { url, method, headers: headers ? pairsOf(headers, ':') : undefined };
    return call('connector_tool_save', { name, description, parameters: parametersOf(parameters), ...action });
  };
  return (
    <FormDialog
      title={tool ? `Edit custom_${name}` : 'Define a tool'}
      size="md"
      confirmLabel="Save"
      onSave={save}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field label="Name">
          <Input required disabled={tool !== undefined} placeholder="find_issue" {...bind('name')} />
        </Field>
        <Field label="Kind">
          <Select value={kind} options={KINDS} onChange={setKind} />
        </Field>
      </div>
      <Field label="Description">
        <Input required placeholder="What it does, for an agent" {...bind('description')} />
      </Field>
      <Field label="Arguments, one a line" hint="A ? after the name makes one optional.">
        <Textarea
          className="font-mono"
          placeholder={'query: What to look for\nstate?: open or closed'}
          {...bind('parameters')}
        />
      </Field>
      {kind === 'shell' ? (
        <Field label="Command" hint="Bash, run in the project. Each argument is the variable ARG_ and its name.">
          <Textarea
            required
            className="font-mono"
            placeholder='gh issue list --search="$ARG_query"'
            {...bind('command')}
          />
        </Field>
      ) : (
        <>
          <div className="grid grid-cols-[6rem_1fr] gap-3">
            <Field label="Method">
              <Select value={method} options={METHODS} onChange={setMethod} />
            </Field>
            <Field label="Address" hint="Arguments that it does not name go in the query, or in a JSON body.">
              <Input required placeholder="https://example.com/issues/{query}" {...bind('url')} />
            </Field>
          </div>
          <Field label="Headers, one a line" hint="Kept in the key store.">
            <Textarea
              className="font-mono"
              placeholder={tool?.url ? 'Unchanged' : 'Authorization: Bearer …'}
              {...bind('headers')}
            />
          </Field>
        </>
      )}
    </FormDialog>
  );
}
