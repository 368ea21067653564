import type { Feature } from '@/_shell/index.ts';

export { addCommitBoxAction, type CommitBoxActionProps } from './commit-box-actions.ts';

export const feature: Feature = {};
