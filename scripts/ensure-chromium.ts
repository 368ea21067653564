/** Makes sure that there is a browser for Berth's tabs. It never fails: the rest of Berth works without one. */
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { downloadFolder, findChromium, HOW_TO_GET_CHROMIUM } from '../server/features/browser/host/find-chromium.ts';
import { messageOf } from '../server/protocol/result.ts';

/** Names the browser that last started, so that it is not tried again at every start. */
const STAMP = 'node_modules/.cache/berth/chromium';

function say(message: string): void {
  console.error(message);
}

async function installPackage(): Promise<void> {
  const { execa } = await import('execa');
  const apt = execa({ stdin: 'ignore', stdout: 2, stderr: 2, env: { DEBIAN_FRONTEND: 'noninteractive' } });
  say('No browser was found. Installing the chromium package with apt-get…');
  // One source that cannot be reached fails the update, and need not stop the install.
  await apt({ reject: false })`apt-get update -qq`;
  await apt`apt-get install -y -qq -o DPkg::Lock::Timeout=120 --no-install-recommends chromium fonts-liberation`;
}

async function download(): Promise<void> {
  const { Browser, detectBrowserPlatform, install, resolveBuildId } = await import('@puppeteer/browsers');
  const platform = detectBrowserPlatform();
  if (!platform || (process.platform === 'linux' && process.arch !== 'x64'))
    throw new Error(`Chrome is not built for ${process.platform} on ${process.arch}.`);
  const cacheDir = downloadFolder();
  say(`No browser was found. Downloading Chrome for Testing into ${cacheDir}…`);
  const buildId = await resolveBuildId(Browser.CHROME, platform, 'stable');
  await install({ browser: Browser.CHROME, buildId, cacheDir, downloadProgressCallback: 'default' });
}

/** What is wrong with the browser that is found now, if anything. */
async function check(): Promise<string | undefined> {
  const found = findChromium();
  if ('problem' in found) return found.problem;
  const stamp = `${found.path} ${statSync(found.path).mtimeMs}`;
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === stamp) return undefined;
  const tried = await (await import('../server/features/browser/host/status.ts')).tryChromium();
  if ('problem' in tried) return tried.problem;
  say(`Browser tabs will use ${tried.version} at ${found.path}.`);
  mkdirSync(dirname(STAMP), { recursive: true });
  writeFileSync(STAMP, stamp);
  return undefined;
}

async function ensureChromium(): Promise<string | undefined> {
  let problem = await check();
  if (process.env.BERTH_CHROMIUM) return problem;
  // Ubuntu's package only points to a snap, which leaves as good as no browser.
  const isMissing = (): boolean => problem?.includes(HOW_TO_GET_CHROMIUM) ?? false;
  const mayUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version') && 'problem' in findChromium();
  for (const install of mayUseApt ? [installPackage, download] : [download]) {
    if (!isMissing()) break;
    await install().catch((error: unknown) => say(`That failed: ${messageOf(error).split('\n')[0]}`));
    problem = await check();
  }
  return problem;
}

if (!process.env.BERTH_BROWSER_URL) {
  const problem = await ensureChromium().catch(messageOf);
  if (problem) say(`Browser tabs will not work yet. ${problem}`);
}
