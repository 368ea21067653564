import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];
const MAC_DOWNLOAD = 'Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing';
const DOWNLOADED_PROGRAMS = [
  'chrome-linux64/chrome',
  'chrome-win64/chrome.exe',
  `chrome-mac-arm64/${MAC_DOWNLOAD}`,
  `chrome-mac-x64/${MAC_DOWNLOAD}`,
];

export const HOW_TO_GET_CHROMIUM =
  'Install Chrome, Chromium or Edge (on Debian: `sudo apt-get install chromium`; on any system: ' +
  '`npx @puppeteer/browsers install chrome@stable --path ~/.cache/puppeteer`), or set BERTH_CHROMIUM to its executable.';

/** Where Puppeteer keeps the browsers that it downloads. */
export function downloadFolder(env: NodeJS.ProcessEnv = process.env): string {
  return env.PUPPETEER_CACHE_DIR ?? join(homedir(), '.cache', 'puppeteer');
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function inEach(folders: (string | undefined)[], names: string[]): string[] {
  return names.flatMap((name) => folders.flatMap((folder) => (folder ? [join(folder, name)] : [])));
}

function installed(env: NodeJS.ProcessEnv): string[] {
  if (process.platform === 'win32')
    return inEach([env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA], WINDOWS_PROGRAMS);
  const apps = MAC_APPS.map((app) => `${app}.app/Contents/MacOS/${app}`);
  return [
    ...inEach(['/Applications', join(homedir(), 'Applications')], apps),
    ...inEach(env.PATH?.split(delimiter) ?? [], COMMANDS),
  ];
}

function downloaded(env: NodeJS.ProcessEnv): string[] {
  const folder = join(downloadFolder(env), 'chrome');
  const builds = existsSync(folder) ? readdirSync(folder) : [];
  builds.sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
  return builds.flatMap((build) => inEach([join(folder, build)], DOWNLOADED_PROGRAMS));
}

/** The browser's executable, or why there is none and how to get one. */
export function findChromium(env: NodeJS.ProcessEnv = process.env): { path: string } | { problem: string } {
  const named = env.BERTH_CHROMIUM;
  if (named) {
    if (isProgram(named)) return { path: named };
    return { problem: `BERTH_CHROMIUM names ${named}, which is not a program. Correct it or unset it.` };
  }
  const programs = [...installed(env), ...downloaded(env)].filter(isProgram);
  // Ubuntu's is a snap, which may not write to a hidden folder such as the data folder: any other is better.
  const isSnap = (path: string): boolean => path.startsWith('/snap/') || path === '/usr/bin/chromium-browser';
  const path = programs.find((each) => !isSnap(each)) ?? programs[0];
  return path ? { path } : { problem: `No browser was found. ${HOW_TO_GET_CHROMIUM}` };
}
