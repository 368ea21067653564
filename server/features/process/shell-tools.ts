import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { ProjectId, ProjectPath } from '../../protocol/schemas.ts';
import type { Projects } from '../project/index.ts';
import { Command, fullCommand, Variables } from './commands.ts';
import { followLog } from './follow-log.ts';
import type { Processes } from './processes.ts';
import { WaitSeconds, waitFor } from './waiting.ts';

const NAME_CHARACTERS = 80;

export const shellTools = (processes: Processes, projects: Projects) => ({
  shell_run: defineTool({
    description:
      'Run a bash command in the project, with no input, and return its exit code and output (head and tail if long). ' +
      'One that outlasts waitSeconds keeps running: use its processId with process_wait, process_logs or process_stop.',
    capabilities: ['run-process'],
    timeoutMs: null,
    input: z.object({
      projectId: ProjectId,
      command: Command.describe('The command line'),
      folder: ProjectPath.optional().describe('Where to run it, relative to the project'),
      env: Variables.optional().describe('Environment variables to add'),
      waitSeconds: WaitSeconds.describe('How long to wait for it to exit. 0 starts it in the background'),
      maxOutput: z.int().min(100).max(1_000_000).default(30_000).describe('The most characters to return'),
    }),
    unlogged: ['env'],
    output: z.object({
      exitCode: z.int().nullable(),
      output: z.string(),
      truncated: z.boolean(),
      processId: z.string(),
      running: z.boolean(),
    }),
    subject: async ({ projectId, command, folder, env }) => ({
      command: fullCommand(command, (await projects.resolveFolder(projectId, folder)).path, env),
    }),
    run: async ({ projectId, command, folder, env, waitSeconds, maxOutput }, { caller, signal, progress }) => {
      const cwd = (await projects.resolveFolder(projectId, folder)).absolute;
      const variables = { PAGER: 'cat', GIT_PAGER: 'cat', ...(await processes.environmentOf(projectId)), ...env };
      signal.throwIfAborted();
      const name = command.replace(/\s+/g, ' ').slice(0, NAME_CHARACTERS);
      let info = processes.start({ projectId, kind: 'command', name, command, cwd, env: variables, caller });
      const { processId } = info;
      const stopWatching = processes.changed.on((changed) => {
        if (changed.processId === processId) info = changed;
      });
      const log = await processes.logOf(processId);
      const stopFollowing = followLog(log, (output) => progress({ output }));
      try {
        await waitFor(
          () => info.exitCode ?? (info.status === 'stopped' || undefined),
          [processes.changed],
          waitSeconds,
          signal,
        );
      } catch (error) {
        await processes.stop(processId);
        throw error;
      } finally {
        stopWatching();
        stopFollowing();
      }
      return {
        exitCode: info.exitCode ?? null,
        ...log.summary(maxOutput),
        processId,
        running: info.status === 'running',
      };
    },
    render: ({ exitCode, output, processId, running }) => {
      const stillRunning =
        exitCode === null ? 'Still running' : `Exit code ${exitCode}; what it started is still running`;
      const ended = exitCode === null ? 'It was stopped.' : `Exit code ${exitCode}`;
      return `${running ? `${stillRunning} as ${processId}.` : ended}\n${output}`.trimEnd();
    },
  }),
});
