import type { Core } from '../../core/index.ts';
import type { Browser } from '../browser/index.ts';
import type { Processes } from '../process/index.ts';
import type { Projects } from '../project/index.ts';
import type { Spaces } from '../spaces/index.ts';
import { Uploads } from './actions/upload.ts';
import { Driver } from './driver.ts';
import { actionTools } from './tools/action-tools.ts';
import { readingTools } from './tools/reading-tools.ts';
import { siteTools } from './tools/site-tools.ts';
import { tabTools } from './tools/tab-tools.ts';
import { Sites } from './trust/sites.ts';

export { untrusted } from './observation/text.ts';
export type { Driver };

interface Services {
  spaces: Spaces;
  projects: Projects;
  processes: Processes;
  browser: Browser;
}

export async function createDriver(core: Core, { spaces, projects, processes, browser }: Services) {
  const sites = new Sites(core, processes, projects);
  await sites.load();
  const driver = new Driver(core, browser, sites);
  const uploads = new Uploads(projects);
  return {
    service: driver,
    tools: {
      ...tabTools(driver, spaces),
      ...readingTools(driver),
      ...actionTools(driver, uploads),
      ...siteTools(driver, projects),
    },
    topics: {
      tabClaims: driver.claims.all,
      tabTouches: driver.touches,
      siteRules: sites.rules,
      ownSites: sites.marked,
    },
  };
}
