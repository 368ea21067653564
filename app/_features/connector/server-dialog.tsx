import { type ReactNode, useState } from 'react';
import { call } from '@/_client/index.ts';
import { Field, FormDialog, Input, linesOf, pairsOf, Select, Textarea, variablesOf } from '@/_ui/index.ts';

import { useFields } from './use-fields.ts';

const KINDS = [
  { value: 'stdio', label: 'A program (stdio)' },
  { value: 'http', label: 'An address (HTTP)' },
] as const;

export function ServerDialog({ onClose }: { onClose(): void }): ReactNode {
  const [kind, setKind] = useState<'stdio' | 'http'>('stdio');
  const [{ name, command, args, env, url, headers, clientId }, bind] = useFields({
    ...{ name: '', command: '', args: '', env: '' },
    ...{ url: '', headers: '', clientId: '' },
  });
  const save = (): Promise<unknown> =>
    call(
      'connector_add',
      kind === 'stdio'
        ? { name, command, args: linesOf(args), env: variablesOf(env) }
        : { name, url, headers: pairsOf(headers, ':'), clientId: clientId || undefined },
    );
  return (
    <FormDialog title="Add an MCP server" size="md" confirmLabel="Connect" onSave={save} onClose={onClose}>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Name">
          <Input required placeholder="memory" {...bind('name')} />
        </Field>
        <Field label="Reached by">
          <Select value={kind} options={KINDS} onChange={setKind} />
        </Field>
      </div>
      {kind === 'stdio' ? (
        <>
          <Field label="Program" hint="It runs on the server with your authority.">
            <Input required placeholder="npx" className="font-mono" {...bind('command')} />
          </Field>
          <Field label="Arguments, one a line">
            <Textarea className="font-mono" placeholder={'-y\n@modelcontextprotocol/server-memory'} {...bind('args')} />
          </Field>
          <Field label="Environment variables, one a line" hint="Kept in the key store.">
            <Textarea className="font-mono" placeholder="NAME=value" {...bind('env')} />
          </Field>
        </>
      ) : (
        <>
          <Field label="Address" hint="If it uses OAuth, you sign in next.">
            <Input required type="url" placeholder="https://example.com/mcp" {...bind('url')} />
          </Field>
          <Field label="Headers, one a line" hint="Kept in the key store.">
            <Textarea className="font-mono" placeholder="Authorization: Bearer …" {...bind('headers')} />
          </Field>
          <Field label="OAuth client id">
            <Input placeholder="Only if the server registers no clients itself" {...bind('clientId')} />
          </Field>
        </>
      )}
    </FormDialog>
  );
}
