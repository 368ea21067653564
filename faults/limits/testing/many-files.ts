import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from '@jest/globals';
import { waitForText } from '../../../e2e/testing/workbench.ts';
import { scratchFolder, until } from '../../../server/testing/index.ts';
import { cuts, inWindow, refuses, type Scene, type Trial } from './trial.ts';

const PATIENT = { timeoutMs: 400_000 };
const FOLDER_SIZE = 2000;

/** Made by programs, so that the trials beside this one are not held up. */
const shell = (cwd: string, script: string): Promise<unknown> => promisify(execFile)('sh', ['-ec', script], { cwd });

/** Empty files in folders, each of which has one named `needle`. Hard links are the quickest to make. */
const inFolders = (count: number): string =>
  `mkdir 1; (cd 1; touch needle $(seq ${FOLDER_SIZE - 1})); for each in $(seq 2 ${count / FOLDER_SIZE}); do cp -al 1 $each; done`;

/** Opens a project of the files that a script makes, and gives the disk its room back afterwards. */
async function withFiles<Value>(scene: Scene, script: string, work: (scene: Scene) => Promise<Value>): Promise<Value> {
  const root = scratchFolder();
  try {
    await shell(root, script);
    const project = await scene.call('project_open', { path: root }, PATIENT);
    const value = await work({ ...scene, ...project, root });
    await scene.call('space_close', { spaceId: project.spaceId }, PATIENT);
    await scene.call('project_forget', { projectId: project.projectId }, PATIENT);
    return value;
  } finally {
    await shell(root, 'find . -mindepth 1 -delete');
  }
}

/** The limits on the number of files. Ten times as many would be millions, so these go over by a fifth to a whole. */
export const MANY_FILES_TRIALS: Trial[] = [
  refuses(
    'checkpoints: Files in a project',
    200_000,
    (scene, count) =>
      withFiles(scene, inFolders(count), ({ attempt, projectId }) => attempt('checkpoint_create', { projectId })),
    2,
  ),
  cuts(
    'knowledge: Files indexed in a project',
    200_000,
    (scene, count) =>
      withFiles(scene, `${inFolders(count)}; echo haystack | tee 0.txt > last.txt`, async ({ call, projectId }) => {
        const search = (): Promise<{ hits: { path: string }[]; indexing: boolean; warning?: string }> =>
          call('knowledge_search', { projectId, query: 'haystack' }, PATIENT);
        await until(async () => !(await search()).indexing, PATIENT.timeoutMs);
        const { hits, warning } = await search();
        if (hits.length === 2 && !warning) return count;
        expect({ hits, warning }).toMatchObject({
          hits: [{ path: '0.txt' }],
          warning: expect.stringContaining('Only the first 200,000'),
        });
        return 0;
      }),
    1.5,
  ),
  cuts(
    'files: Entries shown of one folder',
    500_000,
    (outer, count) =>
      withFiles(outer, `seq ${count} | xargs touch`, (scene) =>
        inWindow(scene, async (page) => {
          const row = await page.waitForSelector('aside [aria-setsize], aside [role="alert"]', { timeout: 170_000 });
          expect(await page.$eval('aside', (sidebar) => sidebar.textContent)).not.toContain('cannot be listed');
          const shown = Number(await row?.evaluate((each) => each.ariaSetSize));
          await page.$eval('[role="tree"]', (tree) => tree.scrollTo(0, tree.scrollHeight));
          await waitForText(page, shown < count ? 'Only the first 500,000 are shown' : `${count}`, '[role="tree"]');
          return shown;
        }),
      ),
    1.5,
  ),
  cuts(
    'files: Files that quick open knows',
    1_000_000,
    (scene, count) =>
      withFiles(scene, inFolders(count), async ({ call, projectId }) => {
        expect((await call('workspace_quick_open', { projectId, query: 'needle' }, PATIENT)).files).toHaveLength(30);
        const { files } = await call('workspace_find_files', { projectId, query: 'needle', limit: 1000 }, PATIENT);
        return files.length * FOLDER_SIZE;
      }),
    1.2,
  ),
];
