import type { Core } from '../../core/index.ts';
import type { Browser } from '../browser/index.ts';
import type { Driver } from '../driver/index.ts';
import type { GitService } from '../git/index.ts';
import type { Processes } from '../process/index.ts';
import type { Projects } from '../project/index.ts';
import type { Spaces } from '../spaces/index.ts';
import type { Watcher } from '../watcher/index.ts';
import { Configurations } from './configurations.ts';
import { newProjectTools } from './new-project-tools.ts';
import { PageOpener } from './page-opener.ts';
import { Runner } from './runner.ts';
import { reloadStaticPages } from './static-reload.ts';
import { Templates } from './templates.ts';
import { runTools } from './tools.ts';

export type { Runner };

interface Services {
  spaces: Spaces;
  projects: Projects;
  watcher: Watcher;
  processes: Processes;
  git: GitService;
  browser: Browser;
  driver: Driver;
}

export async function createRun(core: Core, services: Services) {
  const { spaces, projects, processes, browser, driver } = services;
  const configurations = new Configurations(core.db, projects);
  const runner = new Runner(core, configurations, services);
  new PageOpener(core, processes, browser, driver);
  reloadStaticPages(core, services);
  projects.beforeForgetting((projectId) => core.db.runConfiguration.deleteMany({ where: { projectId } }));
  spaces.spaceClosed.on(({ projectId }) => {
    const isShownElsewhere = spaces.all.values().some((space) => space.projectId === projectId);
    if (projectId && !isShownElsewhere) void processes.stopAll(projectId);
  });
  return {
    service: runner,
    tools: { ...runTools(runner, configurations, processes), ...newProjectTools(new Templates(core), services) },
    topics: { configurationChanges: configurations.changes },
  };
}
