import type { ToolOutput } from '@api';
import type { ReactNode } from 'react';
import { useEffect } from 'react';
import { call, useCollection, useQuery, useSetting } from '@/_client/index.ts';
import { useProjectId } from '@/_shell/index.ts';
import { Badge, Button, ErrorState, Loading, SettingsRow, SettingsSection, type Tone, tryTo } from '@/_ui/index.ts';
import { askToAllow } from './approval.ts';

import { OwnServers } from './own-servers.tsx';

type Server = ToolOutput<'language_list'>['servers'][number];

const STATUSES: Record<string, [string, Tone]> = {
  starting: ['Starting', 'accent'],
  running: ['Running', 'success'],
  stopped: ['Starts when needed', 'neutral'],
  failed: ['Failed', 'danger'],
  unapproved: ['Needs your agreement', 'warning'],
  missing: ['Not installed', 'neutral'],
};

function originOf({ isBuiltIn, command, install }: Server): string {
  if (isBuiltIn) return 'Built in';
  return command ?? (install ? `Install it with \`${install}\`` : 'Its command was not found');
}

function ServerList({ projectId }: { projectId: string }): ReactNode {
  const { data, error, reload } = useQuery('language_list', { projectId });
  const states = useCollection('languageServers', projectId);
  const custom = useSetting('language.servers');
  // biome-ignore lint/correctness/useExhaustiveDependencies: the list is made from both
  useEffect(reload, [states, custom]);
  if (error) return <ErrorState title="Could not list the servers" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  return data.servers.map((server) => {
    const { serverId, name, endings, status, needsApproval, isAllowed } = server;
    const [label, tone] = STATUSES[status] ?? [];
    const action = (verb: string, work: () => Promise<unknown>): ReactNode => (
      <Button aria-label={`${verb} ${name}`} onClick={() => tryTo(`${verb.toLowerCase()} ${name}`, work).then(reload)}>
        {verb}
      </Button>
    );
    return (
      <SettingsRow
        key={serverId}
        title={
          <>
            {name}
            <Badge tone={tone}>{label}</Badge>
          </>
        }
        description={`${endings.join(' ')} · ${originOf(server)}`}
        error={status === 'failed' ? states?.find((state) => state.serverId === serverId)?.message : undefined}
      >
        {status === 'unapproved' && action('Allow', () => askToAllow(projectId, serverId))}
        {needsApproval &&
          isAllowed &&
          action('Disallow', () => call('language_allow', { projectId, serverId, allow: false }))}
        {(status === 'running' || status === 'failed') &&
          action('Restart', () => call('language_restart', { projectId, serverId }))}
      </SettingsRow>
    );
  });
}

export default function LanguageSettings(): ReactNode {
  const projectId = useProjectId();
  return (
    <>
      <SettingsSection title="Language servers" description="As they stand in this project.">
        {projectId ? (
          <ServerList projectId={projectId} />
        ) : (
          <SettingsRow title="Open a project to see its language servers." />
        )}
      </SettingsSection>
      <OwnServers />
    </>
  );
}
