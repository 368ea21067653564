import { execFile } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import puppeteer from 'puppeteer-core';
import { defer, scratchFolder, startBerth, testEnvironment } from '../../../testing/index.ts';
import { refIn, startSite } from '../../driver/testing/site.ts';
import { evaluate } from '../testing/pane.ts';
import { diagnose } from './diagnose.ts';
import { findChromium } from './find-chromium.ts';

function program(path: string, script = ''): { folder: string; path: string } {
  const folder = scratchFolder({ [path]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, path), 0o755);
  return { folder, path: join(folder, path) };
}

test('the named browser comes before an installed one, and that before a downloaded one', () => {
  const [installed, downloaded] = [program('microsoft-edge'), program('chrome/linux-150.0.1/chrome-linux64/chrome')];
  const env = { PATH: installed.folder, PUPPETEER_CACHE_DIR: downloaded.folder };
  expect(findChromium({ ...env, BERTH_CHROMIUM: downloaded.path })).toEqual({ path: downloaded.path });
  expect(findChromium({ ...env, BERTH_CHROMIUM: '/nowhere' })).toEqual({
    problem: expect.stringContaining('/nowhere'),
  });
  if (process.platform !== 'linux') return;
  expect(findChromium(env)).toEqual({ path: installed.path });
  expect(findChromium({ ...env, PATH: '' })).toEqual({ path: downloaded.path });
  expect(findChromium({ PUPPETEER_CACHE_DIR: installed.folder })).toEqual({
    problem: expect.stringContaining('apt-get install'),
  });
});

test('a sandbox that AppArmor forbids gets a profile for that very program', () => {
  expect(diagnose('/opt/chrome', 'FATAL: No usable sandbox!')).toMatch(
    /profile berth-chromium "\/opt\/chrome".*apparmor_parser/,
  );
});

test('with a browser that will not start, set-up and the tools name the fix, and the rest works', async () => {
  const broken = program(
    'chrome',
    'echo "chrome: error while loading shared libraries: libnss3.so: cannot open" >&2; exit 127',
  );
  const fix = /needs libnss3\.so.*apt-get install -y libnss3/;
  const env = { ...testEnvironment(scratchFolder()), BERTH_CHROMIUM: broken.path };
  const setUp = promisify(execFile)(process.execPath, ['--import', 'tsx', 'scripts/ensure-chromium.ts'], { env });
  const berth = await startBerth({ env: { BERTH_CHROMIUM: broken.path } });
  expect((await berth.call('browser_status', {})).problem).toMatch(fix);
  await expect(berth.call('browser_open', { url: 'about:blank' })).rejects.toThrow(fix);
  expect((await berth.openProject()).projectId).toBeTruthy();
  expect((await setUp).stderr).toMatch(fix);
});

test('attached to a Chromium elsewhere, it leaves that one and its own pages running', async () => {
  const { path: executablePath } = findChromium() as { path: string };
  const [other, site] = await Promise.all([
    puppeteer.launch({ executablePath, args: process.getuid?.() === 0 ? ['--no-sandbox'] : [] }),
    startSite(),
  ]);
  defer(() => other.close());
  const berth = await startBerth({
    args: ['--port', '0', '--browser-url', `http://${new URL(other.wsEndpoint()).host}`],
    env: { DEBUG: '*' },
  });
  const url = site.at('<h1>Far away</h1>');
  expect((await berth.call('browser_open', { url })).observation).toContain('Far away');
  expect(await berth.call('browser_status', {})).toMatchObject({ isRemote: true, pids: [] });
  await other.waitForTarget((target) => target.url() === url);
  const theirs = await other.newPage();
  expect((await berth.call('tab_list', {})).tabs).toHaveLength(1);
  await berth.stop();
  // Puppeteer would print every protocol message, cookies included.
  expect(berth.stderr()).not.toContain('Far away');
  expect(await theirs.evaluate(() => 6 * 7)).toBe(42);
  expect(other.targets().map((target) => target.url())).not.toContain(url);
});

test('a tab that nobody watches animates, and Chromium keeps no history or form entries of its own', async () => {
  const [berth, site] = await Promise.all([startBerth(), startSite()]);
  const url = site.at(`<form method="post" action="${site.at('Thanks')}"><input aria-label="City" name="city"></form>`);
  const { tabId, observation } = await berth.call('browser_open', { url });
  // A page that Chromium does not draw gets one frame a second, and this call would run out of time.
  const frames = '(async () => { for (let n = 0; n < 60; n++) await new Promise(requestAnimationFrame); return 60 })()';
  expect(await evaluate(berth, tabId, frames)).toBe(60);
  await berth.call('browser_type', { tabId, ref: refIn(observation, 'City'), text: 'Ouagadougou' });
  expect((await berth.call('browser_press', { tabId, keys: 'Enter' })).observation).toContain('Thanks');
  await berth.stop();
  const kept = (name: string) => readFileSync(join(berth.home, 'profiles/default/Default', name));
  expect(kept('Web Data').includes('Ouagadougou')).toBe(false);
  expect(kept('History').includes(url)).toBe(false);
});
