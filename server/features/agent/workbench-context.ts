import { type Core, isSecretPath } from '../../core/index.ts';
import type { Browser } from '../browser/index.ts';
import type { Editor } from '../editor/index.ts';
import type { GitService } from '../git/index.ts';
import type { Language } from '../language/index.ts';
import type { Processes } from '../process/index.ts';
import type { Agents } from './agents.ts';
import { renderCall } from './turns/render-call.ts';

const MAX_ERRORS = 20;

export interface WorkbenchServices {
  editor: Editor;
  language: Language;
  processes: Processes;
  git: GitService;
  browser: Browser;
}

/** Tells agents what the user has in front of them, as far as they could have read it themselves. */
export function addWorkbenchContext(
  core: Core,
  agents: Agents,
  { editor, language, processes, git, browser }: WorkbenchServices,
): void {
  agents.addContext({
    title: 'Open file',
    collect: ({ projectId }) => {
      const { path, selection } = editor.activeFile(projectId) ?? {};
      if (!path || !selection || isSecretPath(path)) return path;
      return `${path}, with lines ${selection.startLine}-${selection.endLine} selected:\n${selection.text}`;
    },
  });
  agents.addContext({
    title: 'Current errors',
    collect: async ({ projectId, signal }) => {
      const errors = language.problems
        .values(projectId)
        .flatMap(({ path, problems }) => (isSecretPath(path) ? [] : problems))
        .filter(({ severity }) => severity === 'error')
        .slice(0, MAX_ERRORS);
      const sources = language.sourcesFor(projectId, { mayRead: (path) => !isSecretPath(path), signal });
      return (await sources.screen(errors))
        .map(({ path, line, message }) => `${path}:${line} ${message.split('\n')[0]}`)
        .join('\n');
    },
  });
  agents.addContext({
    title: 'Dev servers',
    collect: ({ projectId }) =>
      processes
        .list(projectId)
        .flatMap(({ name, url, processId }) => (url ? [`${name} at ${url} (${processId})`] : []))
        .join('\n'),
  });
  agents.addContext({ title: 'Git', collect: ({ projectId, signal }) => git.summary(projectId, signal) });
  agents.addContext({
    title: 'Browser tabs',
    collect: async ({ agentId, projectId, signal }) => {
      if (!browser.tabs.all.values().some((tab) => tab.projectId === projectId)) return undefined;
      // Through the registry, so that the site rules decide what is shown.
      return renderCall(
        core,
        agents.conversations.callerOf(await agents.conversations.get(agentId)),
        'browser_tabs',
        {},
        signal,
      );
    },
  });
}
