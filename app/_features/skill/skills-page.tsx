import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useQuery } from '@/_client/index.ts';
import { useProjectId } from '@/_shell/index.ts';
import { Badge, Button, ErrorState, Loading, SettingsRow, SettingsSection } from '@/_ui/index.ts';

export default function SkillsPage(): ReactNode {
  const { data, error, isLoading, reload } = useQuery('skill_inspect', { projectId: useProjectId() ?? undefined });
  if (error) return <ErrorState title="Could not list the skills" message={error} onRetry={reload} />;
  if (!data) return <Loading />;
  const { skills, problems, library } = data;
  return (
    <SettingsSection
      title="Available skills"
      description="An agent loads one when it fits the task. Send /name to call one yourself."
      actions={
        <Button icon={RefreshCw} isBusy={isLoading} onClick={reload}>
          Refresh
        </Button>
      }
    >
      {skills.length + problems.length === 0 && (
        <SettingsRow
          title="No skills yet"
          description={`Put a folder with a \`SKILL.md\` in the project's \`.agents/skills\`, or in \`${library}\` for all projects.`}
        />
      )}
      {skills.map(({ name, description, path, source, isManual }) => (
        <SettingsRow
          key={name}
          title={`/${name}`}
          description={
            <>
              <p className="line-clamp-2">{description}</p>
              <p className="font-mono text-faint text-xs">{path}</p>
            </>
          }
        >
          {isManual && <Badge>Only when called</Badge>}
          <Badge tone={source === 'project' ? 'accent' : 'neutral'}>{source === 'project' ? 'Project' : 'Yours'}</Badge>
        </SettingsRow>
      ))}
      {problems.map(({ path, problem }) => (
        <SettingsRow key={path} title={path} error={problem} />
      ))}
    </SettingsSection>
  );
}
