import type { Tab } from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';
import { logPosition, type TabEvent } from '../../browser/index.ts';
import type { Visit } from '../tab/visit.ts';
import { consoleLine, consoleOf, hasFailed, requestLine, requestsOf } from './logs.ts';
import { oneLine, untrusted } from './text.ts';

export const STILL_LOADING = 'The next page has not answered yet. Wait with browser_wait, or navigate elsewhere.';
/** Failed requests are told as such, and the driver's own script is blocked in a sandboxed frame. */
const NO_NEWS = /^(Failed to load resource|Blocked script execution in)/;
const MAX_OF_A_KIND = 4;
/** News never takes more of an observation than this. */
const MAX_NEWS_BYTES = 3500;

function some(lines: string[], tool: string): string[] {
  const distinct = [...new Set(lines)];
  const rest = distinct.length - MAX_OF_A_KIND;
  return [...distinct.slice(0, MAX_OF_A_KIND), ...(rest > 0 ? [`and ${rest} more; see ${tool}`] : [])];
}

function noticeLine(event: TabEvent, scrub: (text: string) => string): string {
  if (event.type === 'download') return `download: ${oneLine(scrub(event.download.name), 100)}`;
  if (event.type === 'popup') return `new tab: ${event.popupId}`;
  return event.type === 'popupBlocked' ? `popup blocked: ${oneLine(scrub(event.url), 150)}` : '';
}

export function needsGrant({ url, file }: { url: string; file: string }): string {
  return `${file} is a secret file, which needs a grant. To ask for it, navigate to ${url}`;
}

/** Why the page cannot be read now, if it cannot. */
export function obstacleOf(visit: Visit): string | undefined {
  const { dialog, signIn }: Tab = visit.tab;
  if (signIn) return `${signIn.origin} asks for a name and password, which only the user can give.`;
  if (!dialog) return undefined;
  const maySee = visit.access.mayRead(dialog.url);
  const message = maySee ? ` ${JSON.stringify(oneLine(visit.scrubber([dialog.url])(dialog.message), 500))}` : '';
  return `dialog: ${dialog.type}${message} is open. Answer it with browser_dialog.`;
}

/** Refuses a call that the page cannot take now. Chromium would hold its commands back until the time limit. */
export async function checkIsReady(visit: Visit): Promise<void> {
  if (visit.page.isNavigating && !obstacleOf(visit)) await visit.untilDialog(visit.loading.finish(0));
  const obstacle = obstacleOf(visit);
  if (obstacle) throw new ToolError('CONFLICT', `The page is stopped.\n${untrusted(obstacle)}`);
  if (visit.page.isNavigating) throw new ToolError('CONFLICT', STILL_LOADING);
}

/** The page forgets a step's work at the next step, so the network log tells which earlier requests still run. */
function pendingOf({ pending, outlasted }: Visit, running: { url: string }[]): string[] {
  const isRunning = (label: string): boolean => {
    const address = /^[A-Za-z]+ [./]*(\S+)$/.exec(label)?.[1];
    return address !== undefined && running.some(({ url }) => url.includes(address));
  };
  return [...new Set([...[...outlasted].filter(isRunning), ...pending])];
}

/** What has happened around the page since this caller last heard. */
export function takeNews(visit: Visit): string[] {
  const { viewer, tab, state } = visit;
  const scrub = visit.scrubber([tab.url], 'scrubData');
  const errors = consoleOf(visit, viewer.logPosition).filter(
    ({ level, text }) => level === 'error' && !NO_NEWS.test(text),
  );
  const requests = requestsOf(visit, Math.min(viewer.logPosition, ...viewer.running.map((id) => id - 1)));
  const fresh = requests.filter(({ id }) => id > viewer.logPosition || viewer.running.includes(id));
  const failed = fresh.filter((entry) => hasFailed(entry) && !entry.url.endsWith('/favicon.ico'));
  const running = fresh.filter((entry) => entry.durationMs === null && !hasFailed(entry));
  const pending = pendingOf(visit, running);
  const lines = [
    ...(visit.unrun > 0 ? [`The last ${visit.unrun} of the steps did not run.`] : []),
    ...viewer.notices.map((event) => noticeLine(event, scrub)),
    ...(state.blockedUrl ? [`blocked: agents cannot send this tab to ${oneLine(scrub(state.blockedUrl), 150)}`] : []),
    ...(state.withheld ? [`blocked: ${oneLine(scrub(needsGrant(state.withheld)), 400)}`] : []),
    ...(tab.fileChooser ? ['The page asks for a file. Give it with browser_upload.'] : []),
    ...(pending.length > 0 ? [`still pending: ${oneLine(scrub(pending.join(', ')), 300)}`] : []),
    ...some(
      errors.map((entry) => `console ${consoleLine(visit, entry, 240)}`),
      'browser_console',
    ),
    ...some(
      failed.map((entry) => `failed: ${requestLine(visit, entry)}`),
      'browser_network',
    ),
  ];
  viewer.logPosition = logPosition();
  viewer.running = running.map(({ id }) => id);
  viewer.notices = [];
  state.blockedUrl = undefined;
  state.withheld = undefined;
  let left = MAX_NEWS_BYTES;
  return lines.filter((line) => {
    left -= Buffer.byteLength(line) + 1;
    return left >= 0;
  });
}
