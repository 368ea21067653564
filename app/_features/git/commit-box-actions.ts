import type { ComponentType } from 'react';

export interface CommitBoxActionProps {
  projectId: string;
  message: string;
  setMessage(message: string): void;
}

export const commitBoxActions: ComponentType<CommitBoxActionProps>[] = [];

/** Adds an icon button to the commit box. Call it once, as your feature loads. */
export function addCommitBoxAction(action: ComponentType<CommitBoxActionProps>): void {
  commitBoxActions.push(action);
}
