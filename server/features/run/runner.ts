import { delimiter, join } from 'node:path';
import type { Core, Subject } from '../../core/index.ts';
import type { Caller } from '../../protocol/caller.ts';
import { DEV_SERVERS } from '../../protocol/processes/process-status.ts';
import type { RunConfiguration } from '../../protocol/processes/run.ts';
import { quoteForShell } from '../../protocol/processes/shell.ts';
import { fullCommand, type Processes } from '../process/index.ts';
import { type Projects, virtualEnvironmentOf } from '../project/index.ts';
import type { Spaces } from '../spaces/index.ts';
import type { Configurations } from './configurations.ts';
import { withPort } from './port-flag.ts';
import { requireProgram } from './programs.ts';

export interface RunRequest {
  projectId: string;
  name?: string | undefined;
  /** Whether to install missing dependencies first. */
  install?: boolean | undefined;
  restart?: boolean | undefined;
}

/** Output goes to a pipe, where programs otherwise drop their colours and Python holds its output back. */
const RUN_VARIABLES = {
  FORCE_COLOR: '1',
  CLICOLOR_FORCE: '1',
  CARGO_TERM_COLOR: 'always',
  PYTHONUNBUFFERED: '1',
  BROWSER: 'none',
};

/** Starts run configurations. */
export class Runner {
  constructor(
    private readonly core: Core,
    readonly configurations: Configurations,
    private readonly services: { projects: Projects; processes: Processes; spaces: Spaces },
  ) {}

  /** Leave for dev servers covers those and what the user saved. Any other script, or an install, is a command. */
  async subjectOf({ projectId, name, install }: RunRequest): Promise<Subject> {
    const configuration = await this.configurations.pick(projectId, name);
    const command = fullCommand(configuration.command, configuration.folder);
    return {
      projectId,
      needs: [configuration.source === 'script' ? { kind: 'command', target: command } : DEV_SERVERS],
      command: install ? configuration.install : undefined,
      preview: () => ({ code: configuration.script ? `${command}\n# ${configuration.script}` : command }),
    };
  }

  async start(request: RunRequest, caller: Caller): Promise<{ processId: string; hint?: string | undefined }> {
    const { projects, processes, spaces } = this.services;
    const { projectId } = request;
    const configuration = await this.configurations.pick(projectId, request.name);
    const { name, folder } = configuration;
    const cwd = (await projects.resolveFolder(projectId, folder)).absolute;
    const env: Record<string, string> = {
      ...RUN_VARIABLES,
      ...(await processes.environmentOf(projectId)),
      ...configuration.env,
    };
    const root = projects.get(projectId).path;
    // A command saved before the first install names the system's Python.
    const python = configuration.source === 'saved' && !configuration.env?.PATH && virtualEnvironmentOf(root);
    if (python)
      env.PATH = [join(root, python.folder, 'bin'), env.PATH ?? this.core.children.environment().PATH].join(delimiter);
    if (configuration.source !== 'saved')
      await requireProgram(configuration.command, env.PATH ?? this.core.children.environment().PATH);
    const previous = processes.runNamed(projectId, name);
    if (previous && (request.restart || previous.status === 'stopping')) await processes.stop(previous.processId);
    const command = this.installStep(request, configuration) + withPort(configuration, env.PORT);
    const { processId } = processes.start({
      projectId,
      kind: 'run',
      name,
      command,
      cwd,
      env,
      caller,
      note: `$ ${command}`,
    });
    // Whoever clicked Run is waiting to see its output.
    const activate = caller.kind === 'ui';
    await spaces.showPane({ projectId, kind: 'process', key: processId, title: name, placement: 'bottom', activate });
    const isIncomplete = configuration.install && !request.install;
    return {
      processId,
      hint: isIncomplete ? 'Some dependencies are not installed. Run it with install to get them.' : undefined,
    };
  }

  private installStep({ projectId, install: isWanted }: RunRequest, { install, folder }: RunConfiguration): string {
    if (!isWanted || !install) return '';
    return folder
      ? `(cd ${quoteForShell(this.services.projects.get(projectId).path)} && ${install}) && `
      : `${install} && `;
  }
}
