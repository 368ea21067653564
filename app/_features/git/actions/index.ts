/** The palette's commands. Each takes the project. */
export { abortOperation, continueOperation, createBranch, deleteBranch, merge, switchBranch } from './branches.tsx';
export { discardAll, init, refresh, stageAll, unstageAll } from './changes.ts';
export { setIdentity } from './identity.tsx';
export { showFileChanges, showFileLog, showLog, toggleBlame } from './open.ts';
export { fetch, forcePush, pull, push } from './remotes.ts';
export { popStash, stash } from './stashes.ts';
export { createWorktree } from './worktrees.tsx';
