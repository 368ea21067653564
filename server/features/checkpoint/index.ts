import type { Core } from '../../core/index.ts';
import type { Editor } from '../editor/index.ts';
import type { Projects } from '../project/index.ts';
import { Checkpoints } from './checkpoints.ts';
import { checkpointTools } from './tools.ts';

export type { Difference } from './checkpoints.ts';
export { ChosenPaths, nearestIn, resolveChosen } from './chosen-paths.ts';
export {
  changeOf,
  listChanges,
  readPatch,
  renderPatch,
  sidesOf,
} from './program/diffs.ts';
export { failureOfGit, settledText } from './program/failures.ts';
export { fieldsOf, Git, type GitResult, literal, nulEnded } from './program/git.ts';
export { LOOK_ONLY, type Location, locate, ownConfigOf } from './program/locate.ts';
export { type Content, describeSubmodule, MAX_DIFF_BYTES, readObject } from './program/objects.ts';
export { removeFiles } from './store/disk.ts';
export type { Checkpoints };

export async function createCheckpoint(core: Core, { projects, editor }: { projects: Projects; editor: Editor }) {
  const checkpoints = new Checkpoints(core, projects, editor);
  projects.beforeForgetting((projectId) => checkpoints.clear(projectId));
  return {
    service: checkpoints,
    tools: checkpointTools(checkpoints, projects),
    topics: { checkpoints: checkpoints.all },
  };
}
