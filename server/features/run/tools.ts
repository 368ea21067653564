import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { isDelegate } from '../../protocol/caller.ts';
import { ProjectDetails } from '../../protocol/processes/run.ts';
import { ToolError } from '../../protocol/result.ts';
import { Id, Name, Nothing, ProjectId, ProjectPath } from '../../protocol/schemas.ts';
import { Command, type Processes, Variables } from '../process/index.ts';
import type { Configurations } from './configurations.ts';
import type { Runner, RunRequest } from './runner.ts';

const Started = z.object({ processId: z.string(), hint: z.string().optional() });
const MAX_LISTED = 60;

function renderStarted({ processId, hint }: z.infer<typeof Started>): string {
  return `Running as ${processId}. process_wait gives its address once it is ready. ${hint ?? ''}`.trim();
}

function renderDetails({
  name,
  frameworks,
  packageManager,
  problems,
  configurations,
  defaultName,
}: ProjectDetails): string {
  const lines = configurations.map(
    (each) => `${each.name}${each.name === defaultName ? ' (default)' : ''}: ${each.script ?? each.command}`,
  );
  const install = configurations.find((each) => each.install)?.install;
  return [
    `${name}: ${[...frameworks, packageManager].filter(Boolean).join(', ') || 'no known kind of project'}`,
    ...problems.map(({ message }) => message),
    ...(install ? [`Dependencies are missing: ${install}`] : []),
    ...lines.slice(0, MAX_LISTED),
    ...(lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : []),
  ].join('\n');
}

export const runTools = (runner: Runner, configurations: Configurations, processes: Processes) => {
  const restartOf = (processId: string): RunRequest => {
    const { projectId, name, kind } = processes.get(processId);
    if (kind === 'run') return { projectId, name, restart: true };
    throw new ToolError(
      'VALIDATION_ERROR',
      'Only what project_run started can be restarted. Stop this, and start it again.',
    );
  };
  return {
    project_inspect: defineTool({
      description:
        "The project's frameworks, package manager, packages, and the scripts and configurations that it can run.",
      capabilities: ['read'],
      input: z.object({ projectId: ProjectId }),
      output: ProjectDetails,
      run: async ({ projectId }, { caller }) => {
        const details = await configurations.inspect(projectId);
        if (!isDelegate(caller)) return details;
        return { ...details, configurations: details.configurations.map((each) => ({ ...each, env: {} })) };
      },
      render: renderDetails,
    }),
    project_run: defineTool({
      description:
        "Start the project's dev server, or a named configuration or script. One that is running is left so.",
      capabilities: ['run-process'],
      input: z.object({
        projectId: ProjectId,
        name: z.string().min(1).max(4096).optional().describe('A run configuration or script, from project_inspect'),
        install: z.boolean().optional().describe('Install missing dependencies first'),
      }),
      output: Started,
      subject: (request) => runner.subjectOf(request),
      run: (request, { caller }) => runner.start(request, caller),
      render: renderStarted,
    }),
    process_restart: defineTool({
      description: 'Stop a dev server and start it again, under the same id.',
      capabilities: ['run-process'],
      input: z.object({ processId: Id.describe('The process') }),
      output: Started,
      subject: ({ processId }, caller) => {
        const { projectId } = processes.get(processId);
        return projectId === caller.projectId ? runner.subjectOf(restartOf(processId)) : { projectId };
      },
      run: ({ processId }, { caller }) => runner.start(restartOf(processId), caller),
      render: renderStarted,
    }),
    configuration_save: defineTool({
      description: 'Save a named way to run the project, replacing one of that name.',
      capabilities: ['owner'],
      input: z.object({
        projectId: ProjectId,
        name: Name.describe('Its name'),
        command: Command.describe('The command line'),
        folder: ProjectPath.default('').describe('Where it runs, relative to the project'),
        env: Variables.default({}).describe('Environment variables to add'),
        isDefault: z.boolean().default(false).describe('Whether Run and attempts start this one'),
      }),
      unlogged: ['env'],
      output: Nothing,
      run: ({ projectId, ...saved }) => configurations.save(projectId, saved).then(() => ({})),
    }),
    configuration_delete: defineTool({
      description: 'Delete a saved run configuration.',
      capabilities: ['owner'],
      input: z.object({ projectId: ProjectId, name: Name.describe('Its name') }),
      output: Nothing,
      run: ({ projectId, name }) => configurations.delete(projectId, name).then(() => ({})),
    }),
  };
};
