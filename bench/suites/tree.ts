// A folder of 100,000 files in the tree, and typing while npm installs packages.
import { linkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { timeUntilShown } from '../lib/in-page.ts';
import {
  launchBrowser,
  newWindow,
  percentile,
  type Suite,
  scratchFolder,
  startBerth,
  waitForText,
} from '../lib/index.ts';

const SETTLE_MS = 3000;
const MAX_KEYS = 60;
/** About 20,000 files. */
const PACKAGES = ['date-fns@4.1.0', 'core-js@3.41.0', 'rxjs@7.8.2', 'lodash-es@4.17.21', 'lucide-react@0.500.0'];

const SCROLL = `new Promise((resolve) => {
  const tree = document.querySelector('[role="tree"]');
  const times = [];
  requestAnimationFrame(function step(now) {
    tree.scrollTop += 300;
    if (times.push(now) < 100) requestAnimationFrame(step);
    else resolve(times.slice(1).map((time, index) => time - times[index]));
  });
})`;

export const run: Suite = async () => {
  const folder = scratchFolder([
    ['.gitignore', 'node_modules\n*.log\n'],
    ['package.json', '{}'],
    ['main.ts', '// marker'],
    ['many/even', ''],
    ['many/odd', ''],
  ]);
  for (let index = 0; index < 100_000; index++) {
    linkSync(join(folder, 'many', index % 2 ? 'odd' : 'even'), join(folder, `many/file${index}.txt`));
  }
  const berth = await startBerth(folder);
  const page = await newWindow(await launchBrowser());
  await page.goto(await berth.link());
  await page.locator('[data-path="main.ts"]').click();
  await waitForText(page, '.view-lines', 'marker');
  await delay(SETTLE_MS);
  const opening = await timeUntilShown(page, 'pointerdown', berth.tree, 'file0.txt', () =>
    page.click('[data-path="many"]'),
  );
  const frames = (await page.evaluate(SCROLL)) as number[];

  let typed = 0;
  const type = async (isOver: () => boolean): Promise<number> => {
    const times: number[] = [];
    while (times.length < MAX_KEYS && !isOver()) {
      times.push(
        await timeUntilShown(page, 'keydown', '.view-lines', 'z'.repeat(++typed), () => page.keyboard.press('z')),
      );
      await delay(80);
    }
    return percentile(times, 0.95);
  };
  await page.click('.view-line', { offset: { x: 400, y: 5 } });
  const atRest = await type(() => false);
  let isInstalled = false;
  const install = execa('npm', ['install', '--ignore-scripts', '--no-audit', '--legacy-peer-deps', ...PACKAGES], {
    cwd: folder,
  }).finally(() => {
    isInstalled = true;
  });
  const [installing] = await Promise.all([type(() => isInstalled), install]);
  return [
    { measure: 'Opening a folder of 100,000 files', unit: 'ms', berth: opening },
    { measure: 'Frame while scrolling it, p95', unit: 'ms', berth: percentile(frames, 0.95) },
    {
      measure: 'Key to character during npm install, p95',
      unit: 'ms',
      berth: installing,
      against: { name: 'at rest', value: atRest },
    },
  ];
};
