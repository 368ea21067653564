import { TestRepository } from '../../../server/testing/git.ts';
import { cuts, KIB, MIB, manyFiles, refuses, type Scene, type Trial, text } from './trial.ts';

export function repositoryOf({ root }: Scene): TestRepository {
  const repository = new TestRepository(root);
  repository.git('init', '--quiet');
  repository.identify();
  return repository;
}

export const GIT_TRIALS: Trial[] = [
  cuts(
    'git: Changed files listed',
    20_000,
    async (scene, count) => {
      repositoryOf(scene);
      scene.write(manyFiles(count, String));
      return (await scene.call('git_status', { projectId: scene.projectId })).files.length;
    },
    2,
  ),
  cuts('git: A file shown as a diff, or staged by the hunk', 5 * MIB, async (scene, size) => {
    repositoryOf(scene).commit('More', { 'a.txt': text(size) });
    const sides = await scene.call('git_read_sides', {
      projectId: scene.projectId,
      path: 'a.txt',
      from: 'HEAD',
      to: 'HEAD',
    });
    return JSON.stringify(sides.after).length;
  }),
  cuts('git: A unified diff from a tool', 100 * KIB, async (scene, size) => {
    repositoryOf(scene).commit('Empty', { 'a.txt': '', [size]: '' });
    scene.write({ 'a.txt': `${'x'.repeat(999)}\n`.repeat(Math.ceil(size / 1000)) });
    return (await scene.call('git_diff', { projectId: scene.projectId })).patch.length;
  }),
  refuses('git: Commits in one `git_log`', 1000, (scene, limit) => {
    repositoryOf(scene).commit('More', { [limit]: '' });
    return scene.attempt('git_log', { projectId: scene.projectId, limit });
  }),
];
