import type { Agents } from '../agent/index.ts';
import type { Browser } from '../browser/index.ts';
import type { Checkpoints } from '../checkpoint/index.ts';
import type { GitService } from '../git/index.ts';
import type { Models } from '../model/index.ts';
import type { Processes } from '../process/index.ts';
import type { Projects } from '../project/index.ts';
import type { Runner } from '../run/index.ts';
import type { Spaces } from '../spaces/index.ts';
import type { Ledger } from '../usage/index.ts';

export interface Services {
  spaces: Spaces;
  projects: Projects;
  processes: Processes;
  checkpoints: Checkpoints;
  git: GitService;
  browser: Browser;
  run: Runner;
  models: Models;
  usage: Ledger;
  agents: Agents;
}
