import * as z from 'zod';
import type { Core } from '../../core/index.ts';
import type { Checkpoints } from '../checkpoint/index.ts';
import type { Watcher } from '../watcher/index.ts';
import { Prompts } from './prompts/prompts.ts';
import { LiveStatus } from './repository/live-status.ts';
import { Repositories } from './repository/repositories.ts';
import { GitService } from './service.ts';
import { branchingTools } from './tools/branching.ts';
import { readingTools } from './tools/reading.ts';
import { remoteTools } from './tools/remotes.ts';
import { setupTools } from './tools/setup.ts';
import { stagingTools } from './tools/staging.ts';
import { worktreeTools } from './tools/worktrees.ts';
import { Snapshots } from './worktrees/snapshots.ts';
import { type WorktreeServices, Worktrees } from './worktrees/worktrees.ts';

export type { Actor } from './repository/repositories.ts';
export type { GitService, Worktrees };

export async function createGit(
  core: Core,
  services: WorktreeServices & { watcher: Watcher; checkpoints: Checkpoints },
) {
  const { projects, checkpoints, spaces, watcher, editor } = services;
  const prompts = new Prompts(core);
  const repositories = new Repositories(core, projects, editor, prompts);
  const worktrees = new Worktrees(core, repositories, services);
  await worktrees.load();
  const live = new LiveStatus(repositories, watcher);
  const parts = { repositories, projects, checkpoints, editor };
  core.settings.define('git.inlineBlame', {
    title: 'Blame at the cursor',
    description: 'Show who last changed the current line, at its end.',
    schema: z.boolean(),
    default: true,
  });
  return {
    service: new GitService(repositories, worktrees, new Snapshots(core, repositories)),
    tools: {
      ...readingTools(parts),
      ...stagingTools(parts),
      ...branchingTools(parts),
      ...remoteTools(parts, prompts),
      ...setupTools(parts, spaces),
      ...worktreeTools(worktrees),
    },
    topics: { gitStates: live.states, gitFiles: live.files, gitRefreshes: live.refreshes, gitPrompts: prompts.all },
  };
}
