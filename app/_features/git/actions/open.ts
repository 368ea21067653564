import { baseName } from '@protocol/files/paths.ts';
import { filePathOf } from '@/_features/editor/index.tsx';
import { currentContext, openPane } from '@/_shell/index.ts';
import { useBlamed } from '../preferences.ts';

export type Section = 'conflicts' | 'staged' | 'unstaged';

export function showChange(section: Section, path: string, { focus = false }: { focus?: boolean } = {}): unknown {
  const note = { conflicts: 'conflict', staged: 'staged', unstaged: 'changes' }[section];
  const shown = { title: `${baseName(path)} (${note})`, isPreview: true, focus };
  if (section === 'conflicts') return openPane({ kind: 'git-conflict', key: path, ...shown });
  return openPane({ kind: 'git-diff', key: `${section}:${path}`, ...shown });
}

export function showCommit(commit: string, title: string, params: { isStash?: boolean; path?: string } = {}): unknown {
  return openPane({ kind: 'git-commit', key: commit, title, params, isPreview: true });
}

export function showLog(_projectId: string, path?: string): unknown {
  return openPane({ kind: 'git-log', key: path ?? '.', title: path ? `${baseName(path)} (history)` : 'History' });
}

function activePath(): string {
  return filePathOf(currentContext().activePane) ?? '';
}

export function showFileLog(projectId: string): unknown {
  return showLog(projectId, activePath());
}

export function showFileChanges(): unknown {
  return showChange('unstaged', activePath(), { focus: true });
}

export function toggleBlame(projectId: string): void {
  const key = `${projectId}/${activePath()}`;
  useBlamed.setState((all) => ({ [key]: !all[key] }));
}
