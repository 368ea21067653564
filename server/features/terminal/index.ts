import * as z from 'zod';
import type { Core } from '../../core/index.ts';
import type { Processes } from '../process/index.ts';
import type { Projects } from '../project/index.ts';
import type { Spaces } from '../spaces/index.ts';
import { TerminalPanes } from './panes.ts';
import { Terminals } from './terminals.ts';
import { terminalTools } from './tools.ts';

export type { Terminals };

interface Services {
  spaces: Spaces;
  projects: Projects;
  processes: Processes;
}

export async function createTerminal(core: Core, { spaces, projects, processes }: Services) {
  const terminals = new Terminals(core, projects, processes);
  await terminals.load();
  core.onShutdown(() => terminals.shutDown());
  core.settings.define('terminal.fontSize', {
    title: 'Font size',
    description: 'In pixels, for terminals and the output of Run.',
    schema: z.int().min(8).max(32),
    default: 13,
  });
  core.settings.define('terminal.gpu', {
    title: 'Draw with the GPU',
    description: 'Use WebGL where the browser has it in hardware.',
    schema: z.boolean(),
    default: true,
  });
  core.settings.define('terminal.screenReader', {
    title: 'Screen reader support',
    description: 'Announce output, and let a screen reader move through the lines.',
    schema: z.boolean(),
    default: false,
  });
  const panes = new TerminalPanes(spaces, terminals);
  projects.beforeForgetting((projectId) => {
    const own = terminals.all.values().filter((info) => info.projectId === projectId);
    return Promise.all(own.map(({ terminalId }) => panes.close(terminalId)));
  });
  const tools = terminalTools(core, terminals, panes, projects);
  return { service: terminals, tools, topics: { terminals: terminals.all } };
}
