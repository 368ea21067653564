import { filePathOf } from '@/_features/editor/index.tsx';
import type { Command, CommandContext } from '@/_shell/index.ts';
import type * as Actions from './actions/index.ts';
import { readRepository, readState } from './state.ts';

type Applies = (context: CommandContext) => boolean;

const inRepository: Applies = ({ projectId }) => readRepository(projectId) !== undefined;
const inFile: Applies = (context) => inRepository(context) && filePathOf(context.activePane) !== undefined;
const underWay: Applies = ({ projectId }) => Boolean(readRepository(projectId)?.operation);

function command(name: keyof typeof Actions, title: string, when = inRepository): Command {
  const run = async ({ projectId }: CommandContext): Promise<unknown> =>
    projectId && (await import('./actions/index.ts'))[name](projectId);
  return { id: `git.${name}`, title, category: 'Git', when, run };
}

export const commands: Command[] = [
  command('init', 'Initialise repository', ({ projectId }) => readState(projectId)?.state === 'none'),
  command('refresh', 'Refresh', ({ projectId }) => projectId !== null),
  command('stageAll', 'Stage all changes'),
  command('unstageAll', 'Unstage all changes'),
  command('discardAll', 'Discard all changes…'),
  command('switchBranch', 'Switch branch…'),
  command('createBranch', 'Create branch…'),
  command('deleteBranch', 'Delete branch…'),
  command('merge', 'Merge branch…'),
  command('continueOperation', 'Continue merge or rebase', underWay),
  command('abortOperation', 'Abort merge or rebase…', underWay),
  command('fetch', 'Fetch'),
  command('pull', 'Pull'),
  command('push', 'Push'),
  command('forcePush', 'Force push…'),
  command('stash', 'Stash changes…'),
  command('popStash', 'Pop latest stash', ({ projectId }) => Boolean(readRepository(projectId)?.stashes)),
  command('createWorktree', 'Create worktree…'),
  command('showLog', 'Show history'),
  command('showFileLog', 'Show file history', inFile),
  command('showFileChanges', 'Show file changes', inFile),
  command('toggleBlame', 'Toggle file blame', inFile),
  command('setIdentity', 'Set name and email…'),
];
