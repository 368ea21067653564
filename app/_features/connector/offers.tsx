import { type ReactNode, useState } from 'react';
import { call, useCollection, useQuery } from '@/_client/index.ts';
import { Button, FormDialog, SettingsRow, SettingsSection } from '@/_ui/index.ts';

/** The servers in the project's `.mcp.json` that the user has not yet agreed to. */
export function Offers({ projectId }: { projectId: string }): ReactNode {
  const { data, error, reload } = useQuery('connector_offers', { projectId });
  const connectors = useCollection('connectors');
  const [chosenKey, choose] = useState<string>();
  const chosen = data?.offers.find(({ key }) => key === chosenKey);
  const open = data?.offers.filter(({ name }) => !connectors?.some((each) => each.name === name)) ?? [];
  const close = (): void => {
    choose(undefined);
    reload();
  };
  return (
    <>
      {(error || open.length > 0) && (
        <SettingsSection title="In this project's .mcp.json" description="None of these runs until you import it.">
          {error && <SettingsRow title=".mcp.json" error={error} />}
          {open.map(({ key, detail, problem }) => (
            <SettingsRow
              key={key}
              title={key}
              description={<span className="line-clamp-1 font-mono">{detail}</span>}
              error={problem ?? undefined}
            >
              <Button aria-label={`Import ${key}`} disabled={problem !== null} onClick={() => choose(key)}>
                Import…
              </Button>
            </SettingsRow>
          ))}
        </SettingsSection>
      )}
      {data && chosen && (
        <FormDialog
          title={`Import ${chosen.key}?`}
          description="Berth will run or call this with your authority, and fill in the variables that it names from your environment. Go on only if you trust this project."
          size="md"
          confirmLabel="Trust and import"
          onClose={close}
          onSave={() => call('connector_import', { projectId, key: chosen.key, fileVersion: data.version })}
        >
          <pre className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-inset p-2 text-sm">
            {chosen.detail}
          </pre>
        </FormDialog>
      )}
    </>
  );
}
