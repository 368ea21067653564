import type { Core } from '../../core/index.ts';
import type { Editor } from '../editor/index.ts';
import type { Files } from '../files/index.ts';
import type { Projects } from '../project/index.ts';
import type { Watcher } from '../watcher/index.ts';
import { Checker } from './checks/checker.ts';
import { introducedErrors } from './checks/introduced.ts';
import { LiveChecks } from './checks/live.ts';
import { Navigation } from './navigation.ts';
import { SecretSources, type SourcesFor } from './secrets.ts';
import { Servers } from './servers/servers.ts';
import { codeTools } from './tools/code.ts';
import { editingTools } from './tools/editing.ts';
import { serverTools } from './tools/servers.ts';

export interface Language {
  /** What the servers last said about each file, scoped by project. Reading it starts none of them. */
  problems: Checker['known'];
  /** What a server says may quote a secret file, so it passes through this before an agent reads it. */
  sourcesFor: SourcesFor;
}

export async function createLanguage(
  core: Core,
  services: { projects: Projects; watcher: Watcher; editor: Editor; files: Files },
) {
  const servers = new Servers(core, services);
  const checker = new Checker(servers, services.projects, services.files);
  const live = new LiveChecks(servers, checker, services);
  const sourcesFor: SourcesFor = (projectId, reader) => new SecretSources(servers, services, projectId, reader);
  services.editor.onDelegateWrite(introducedErrors(servers, checker, sourcesFor, services));
  core.onShutdown(() => {
    live.stopAll();
    servers.stopAll();
  });
  return {
    service: { problems: checker.known, sourcesFor } satisfies Language,
    tools: {
      ...codeTools(checker, new Navigation(servers, checker, services), sourcesFor, services),
      ...editingTools(servers, checker, services),
      ...serverTools(servers, services.projects),
    },
    topics: { problems: checker.known, languageServers: servers.states, editedFiles: live.editedFiles },
  };
}
