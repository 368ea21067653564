import type { RepositoryState } from '@protocol/git/git.ts';
import { readCollection, useItem } from '@/_client/index.ts';

export type Repository = Extract<RepositoryState, { state: 'ready' }>;

export function useRepository(projectId: string): Repository | undefined {
  const state = useItem('gitStates', projectId, projectId);
  return state?.state === 'ready' ? state : undefined;
}

export function readState(projectId: string | null): RepositoryState | undefined {
  return projectId ? readCollection('gitStates', projectId)?.get(projectId) : undefined;
}

export function readRepository(projectId: string | null): Repository | undefined {
  const state = readState(projectId);
  return state?.state === 'ready' ? state : undefined;
}
