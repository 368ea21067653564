import type { FileProblems, LanguageServerState } from '@protocol/files/language.ts';
import { CircleAlert, CircleX, ShieldAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCollection } from '@/_client/index.ts';
import { runCommand, StatusItem } from '@/_shell/index.ts';
import { formatCount, Spinner, tryTo } from '@/_ui/index.ts';
import { askToAllow } from './approval.ts';

export function countsOf(files: readonly FileProblems[] = []): { errors: number; warnings: number; summary: string } {
  const severities = files.flatMap(({ problems }) => problems.map(({ severity }) => severity));
  const errors = severities.filter((severity) => severity === 'error').length;
  const warnings = severities.filter((severity) => severity === 'warning').length;
  return { errors, warnings, summary: `${formatCount(errors, 'error')}, ${formatCount(warnings, 'warning')}` };
}

function ServerStatus({ projectId, serverId, name, status, message }: LanguageServerState): ReactNode {
  if (status === 'running' || status === 'stopped') return null;
  if (status === 'starting') {
    return (
      <StatusItem className="animate-appear-late">
        <Spinner className="size-3" />
        {name}
      </StatusItem>
    );
  }
  if (status === 'unapproved') {
    return (
      <StatusItem
        icon={ShieldAlert}
        tone="warning"
        tooltip={message}
        onClick={() => tryTo(`allow ${name}`, askToAllow(projectId, serverId))}
      >
        Allow {name}…
      </StatusItem>
    );
  }
  return (
    <StatusItem
      icon={CircleAlert}
      tone={status === 'failed' ? 'danger' : 'neutral'}
      tooltip={message}
      onClick={() => runCommand('settings.open', { page: 'language' })}
    >
      {status === 'failed' ? `${name} failed` : `No ${name}`}
    </StatusItem>
  );
}

export function LanguageStatus({ projectId }: { projectId: string }): ReactNode {
  const { errors, warnings, summary } = countsOf(useCollection('problems', projectId));
  const servers = useCollection('languageServers', projectId);
  return (
    <>
      <StatusItem data-problems={summary} tooltip="Show problems" onClick={() => runCommand('language.problems')}>
        <CircleX className={errors > 0 ? 'size-3.5 text-danger' : 'size-3.5'} />
        {errors}
        <span className="sr-only"> errors, </span>
        <TriangleAlert className={warnings > 0 ? 'ml-1 size-3.5 text-warning' : 'ml-1 size-3.5'} />
        {warnings}
        <span className="sr-only"> warnings</span>
      </StatusItem>
      {servers?.map((server) => (
        <ServerStatus key={server.serverId} {...server} />
      ))}
    </>
  );
}
