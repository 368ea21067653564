import type { Connector } from '@protocol/agents/connectors.ts';
import { Ellipsis } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { call, useItem } from '@/_client/index.ts';
import {
  Badge,
  Button,
  confirm,
  Dialog,
  formatCount,
  IconButton,
  Menu,
  SettingsRow,
  Switch,
  type Tone,
  toast,
  tryTo,
} from '@/_ui/index.ts';

const STATES: Record<Connector['state'], [string, Tone]> = {
  off: ['Off', 'neutral'],
  idle: ['Starts when used', 'neutral'],
  starting: ['Starting…', 'accent'],
  connected: ['Connected', 'success'],
  needsSignIn: ['Needs a sign-in', 'warning'],
  failed: ['Failed', 'danger'],
};

/** Resolves to a function that takes its reminder away. */
async function signIn(name: string): Promise<(() => void) | undefined> {
  const { url } = await call('connector_sign_in', { name, origin: location.origin });
  if (!url) return undefined;
  const open = (): void => void window.open(url, '_blank', 'noopener');
  open();
  // A browser blocks the new tab when the server took long to answer.
  return toast(`Finish signing in at ${new URL(url).host}`, {
    action: { label: 'Open again', run: open },
    durationMs: 20_000,
  });
}

async function remove(name: string): Promise<void> {
  const description = 'Its settings, its sign-in and the grants for its tools are forgotten.';
  if (await confirm({ title: `Remove ${name}?`, description, confirmLabel: 'Remove', isDanger: true }))
    await call('connector_remove', { name });
}

export function ServerRow({ connector }: { connector: Connector }): ReactNode {
  const { name, projectId, kind, summary, state, error, tools } = connector;
  const project = useItem('projects', projectId ?? '');
  const [showsTools, setShowsTools] = useState(false);
  const dismissReminder = useRef<() => void>(undefined);
  useEffect(() => {
    if (state === 'connected') dismissReminder.current?.();
  }, [state]);
  const beginSignIn = async (): Promise<void> => {
    dismissReminder.current = await tryTo('sign in', signIn(name));
  };
  const [label, tone] = STATES[state];
  const count = tools.length > 0 && formatCount(tools.length, 'tool');
  const menu = [
    { label: 'Show tools', disabled: tools.length === 0, run: () => setShowsTools(true) },
    { label: 'Reconnect', disabled: state === 'off', run: () => call('connector_restart', { name }) },
    kind !== 'stdio' && { label: 'Sign out', run: () => call('connector_sign_out', { name }) },
    { label: 'Remove…', isDanger: true, run: () => remove(name) },
  ];
  return (
    <SettingsRow
      title={
        <>
          {name} <Badge tone={tone}>{label}</Badge>
        </>
      }
      description={[summary, count, project && `only in ${project.name}`].filter(Boolean).join(' · ')}
      error={error ?? undefined}
    >
      {state === 'needsSignIn' && (
        <Button variant="primary" aria-label={`Sign in to ${name}`} onClick={beginSignIn}>
          Sign in
        </Button>
      )}
      <Switch
        aria-label={`Use ${name}`}
        checked={state !== 'off'}
        onChange={(on) => tryTo(`switch ${name}`, call('connector_switch', { name, on }))}
      />
      <Menu align="end" items={menu}>
        <IconButton icon={Ellipsis} label={`Actions for ${name}`} />
      </Menu>
      {showsTools && (
        <Dialog title={`Tools of “${name}”`} size="md" onClose={() => setShowsTools(false)}>
          <dl className="wrap-anywhere flex flex-col gap-3">
            {tools.map((tool) => (
              <div key={tool.name}>
                <dt className="font-mono text-sm">{tool.name}</dt>
                <dd className="whitespace-pre-line text-muted text-sm">{tool.description}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </SettingsRow>
  );
}
