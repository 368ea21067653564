import type { Core } from '../../core/index.ts';
import type { Editor } from '../editor/index.ts';
import type { Models } from '../model/index.ts';
import type { Projects } from '../project/index.ts';
import { CustomTools } from './custom/custom-tools.ts';
import { definingTools } from './custom/tools.ts';
import { Connectors } from './mcp/connectors.ts';
import { SignIns } from './mcp/sign-in.ts';
import { connectorTools } from './mcp/tools.ts';

export async function createConnector(
  core: Core,
  { projects, editor, models }: { projects: Projects; editor: Editor; models: Models },
) {
  const connectors = new Connectors(core, models.keys, projects);
  const custom = new CustomTools(core, models.keys, projects);
  const signIns = new SignIns(core, connectors);
  await Promise.all([connectors.load(), custom.load()]);
  core.endpoints.routes.set('oauth', (request, response) => signIns.answer(request, response));
  projects.beforeForgetting((projectId) => connectors.removeOf(projectId));
  core.onShutdown(() => connectors.stopAll());
  return {
    service: connectors,
    tools: { ...connectorTools(connectors, signIns, editor), ...definingTools(custom) },
    topics: { connectors: connectors.all, customTools: custom.all },
  };
}
