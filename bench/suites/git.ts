// Status and checkpoints on 50,000 files, against `git status`, and scrolling through 5,000 changes.
import { execFile } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import {
  launchBrowser,
  newWindow,
  percentile,
  race,
  type Suite,
  scratchFolder,
  sourceFiles,
  startBerth,
  timed,
} from '../lib/index.ts';

const FILES = 50_000;
const CHANGED = 5000;
const ROUNDS = 11;
/** Git rereads every file that was changed in the same second as its index. */
const SETTLE_MS = 1100;
const SCROLL = `(async () => {
  const tree = document.querySelector('[role="tree"][aria-label="Changes"]');
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame); gaps.length < 240; tree.scrollTop += 120) {
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
})()`;

export const run: Suite = async () => {
  const folder = scratchFolder(sourceFiles(FILES));
  const paths = Array.from(sourceFiles(CHANGED), ([path]) => join(folder, path));
  const berth = await startBerth(folder);
  const { projectId } = berth;
  const git = (...args: string[]): Promise<unknown> =>
    promisify(execFile)('git', args, { cwd: folder, env: berth.env });
  await delay(SETTLE_MS);
  await git('init', '--quiet');
  await git('-c', 'core.bigFileThreshold=1', 'add', '--all');
  await git(
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@example.com',
    '-c',
    'gc.auto=0',
    'commit',
    '--quiet',
    '-m',
    'All',
  );

  const first = await timed(() => berth.call('checkpoint_create', { projectId }));
  let edits = 0;
  const { floor, status, checkpoint } = await race(
    {
      floor: () => git('status'),
      status: () => berth.call('git_status', { projectId }),
      checkpoint: () => {
        appendFileSync(paths[edits++] ?? '', '// edited\n');
        return berth.call('checkpoint_create', { projectId });
      },
    },
    ROUNDS,
  );

  for (const path of paths) appendFileSync(path, '// changed\n');
  const page = await newWindow(await launchBrowser());
  await page.goto(await berth.link());
  await page.locator('::-p-aria([name="Git"])').click();
  await page.waitForSelector(`[aria-label="Changes, ${CHANGED}"]`);
  await delay(SETTLE_MS * 2);
  const gaps = (await page.evaluate(SCROLL)) as number[];
  const staging = await timed(() => berth.call('git_stage', { projectId }));

  const against = { name: '`git status`', value: floor };
  return [
    { measure: 'Git status, 50,000 files', unit: 'ms', berth: status, against, target: { atMost: 1.5 } },
    { measure: 'A checkpoint after one edit', unit: 'ms', berth: checkpoint, against, target: { atMost: 3 } },
    { measure: 'The first checkpoint', unit: 'ms', berth: first },
    { measure: 'Frame time while scrolling 5,000 changes, p95', unit: 'ms', berth: percentile(gaps, 0.95) },
    { measure: 'Staging those 5,000', unit: 'ms', berth: staging },
  ];
};
