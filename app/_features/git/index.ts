import { FileDiff, FolderGit2, GitBranch, GitCommitHorizontal, GitMerge, ScrollText } from 'lucide-react';
import { lazy } from 'react';
import { onEditor } from '@/_features/editor/index.tsx';
import type { Feature } from '@/_shell/index.ts';
import { commands } from './commands.ts';
import { Prompts } from './prompts.tsx';
import { useRepository } from './state.ts';

export { addCommitBoxAction, type CommitBoxActionProps } from './commit-box-actions.ts';

export async function showConflict(path: string): Promise<void> {
  (await import('./actions/branches.tsx')).reportMerge({ conflicts: [path], output: '' }, '');
}

onEditor((attached) => {
  const annotating = import('./editor/annotate.ts').then(({ annotate }) => annotate(attached));
  return () => void annotating.then((dispose) => dispose());
});

export const feature: Feature = {
  views: [
    {
      id: 'git',
      title: 'Git',
      icon: GitBranch,
      order: 20,
      keys: 'Ctrl+Shift+G',
      component: lazy(() => import('./view/git-view.tsx')),
      actions: lazy(() => import('./view/view-actions.tsx')),
      useBadge: (projectId) => useRepository(projectId)?.changedFiles || undefined,
    },
  ],
  panes: [
    { kind: 'git-diff', icon: FileDiff, component: lazy(() => import('./panes/diff-pane.tsx')) },
    { kind: 'git-conflict', icon: GitMerge, component: lazy(() => import('./panes/conflict-pane.tsx')) },
    { kind: 'git-log', icon: ScrollText, component: lazy(() => import('./panes/log-pane.tsx')) },
    { kind: 'git-commit', icon: GitCommitHorizontal, component: lazy(() => import('./panes/commit-pane.tsx')) },
    { kind: 'git-worktree', icon: FolderGit2, component: lazy(() => import('./panes/worktree-pane.tsx')) },
  ],
  commands,
  statusItems: [{ id: 'git.branch', order: 0, component: lazy(() => import('./branch-status.tsx')) }],
  settingsPages: [{ id: 'git', title: 'Git', icon: GitBranch, order: 45, keywords: 'worktree blame' }],
  overlays: [Prompts],
};
