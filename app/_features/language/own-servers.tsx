import { Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { call, useSetting } from '@/_client/index.ts';
import {
  Button,
  Checkbox,
  confirm,
  Field,
  FormDialog,
  IconButton,
  Input,
  linesOf,
  pairsOf,
  SettingsRow,
  SettingsSection,
  Textarea,
  tryTo,
} from '@/_ui/index.ts';

const SETTING = 'language.servers';

/** An entry of that setting. It may have more fields, which an edit keeps. */
interface Server {
  id: string;
  command: string;
  args: string[];
  languages: Record<string, string>;
  runsProjectCode: boolean;
}

const NEW_SERVER: Server = { id: '', command: '', args: [], languages: {}, runsProjectCode: true };

interface ServerDialogProps {
  server: Server;
  onSave(server: Server): Promise<unknown>;
  onClose(): void;
}

function ServerDialog({ server, onSave, onClose }: ServerDialogProps): ReactNode {
  const [id, setId] = useState(server.id);
  const [command, setCommand] = useState(server.command);
  const [args, setArgs] = useState(server.args.join('\n'));
  const [endings, setEndings] = useState(
    Object.entries(server.languages)
      .map((pair) => pair.join('='))
      .join('\n'),
  );
  const [runsProjectCode, setRunsProjectCode] = useState(server.runsProjectCode);
  const save = (): Promise<unknown> =>
    onSave({
      ...server,
      id: id.trim(),
      command: command.trim(),
      args: linesOf(args),
      languages: pairsOf(endings, '='),
      runsProjectCode,
    });
  return (
    <FormDialog
      title={server.id ? `Edit ${server.id}` : 'Add a language server'}
      size="md"
      confirmLabel="Save"
      onSave={save}
      onClose={onClose}
    >
      <div className="grid grid-cols-[1fr_2fr] gap-3">
        <Field label="Name">
          <Input required placeholder="lua" value={id} onChange={({ target }) => setId(target.value)} />
        </Field>
        <Field label="Program">
          <Input
            required
            className="font-mono"
            placeholder="lua-language-server"
            value={command}
            onChange={({ target }) => setCommand(target.value)}
          />
        </Field>
      </div>
      <Field label="Arguments, one a line">
        <Textarea
          className="font-mono"
          spellCheck={false}
          placeholder="--stdio"
          value={args}
          onChange={({ target }) => setArgs(target.value)}
        />
      </Field>
      <Field label="File endings, one a line" hint="Each with the id by which the server knows that language.">
        <Textarea
          required
          className="font-mono"
          spellCheck={false}
          placeholder=".lua=lua"
          value={endings}
          onChange={({ target }) => setEndings(target.value)}
        />
      </Field>
      <Checkbox
        label="Ask before it starts in a project, as it may run the project's code"
        checked={runsProjectCode}
        onChange={setRunsProjectCode}
      />
    </FormDialog>
  );
}

export function OwnServers(): ReactNode {
  const servers = useSetting<Server[]>(SETTING) ?? [];
  const [edited, setEdited] = useState<Server>();
  const store = (value: Server[]): Promise<unknown> => call('settings_set', { key: SETTING, value });
  const save = async (server: Server): Promise<unknown> => {
    const position = servers.findIndex(({ id }) => id === edited?.id);
    if (servers.some(({ id }, at) => id === server.id && at !== position))
      throw new Error(`There is already a server named ${server.id}.`);
    return store(position < 0 ? [...servers, server] : servers.with(position, server));
  };
  const remove = async ({ id }: Server): Promise<void> => {
    if (await confirm({ title: `Remove ${id}?`, confirmLabel: 'Remove', isDanger: true }))
      await store(servers.filter((each) => each.id !== id));
  };
  return (
    <SettingsSection
      title="Your own servers"
      description="They come before the built-in ones, in every project."
      actions={
        <Button icon={Plus} onClick={() => setEdited(NEW_SERVER)}>
          Add server
        </Button>
      }
    >
      {servers.length === 0 && (
        <SettingsRow
          title="No servers of your own"
          description="Any program that speaks the Language Server Protocol over stdio will do."
        />
      )}
      {servers.map((server) => (
        <SettingsRow
          key={server.id}
          title={server.id}
          description={`${Object.keys(server.languages).join(' ')} · ${[server.command, ...server.args].join(' ')}`}
        >
          <IconButton icon={Pencil} label={`Edit ${server.id}`} onClick={() => setEdited(server)} />
          <IconButton
            icon={Trash2}
            label={`Remove ${server.id}`}
            onClick={() => tryTo('remove the server', remove(server))}
          />
        </SettingsRow>
      ))}
      {edited && <ServerDialog server={edited} onSave={save} onClose={() => setEdited(undefined)} />}
    </SettingsSection>
  );
}
