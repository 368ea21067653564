import { ToolError } from '../../../protocol/result.ts';
import { originOf } from '../../browser/index.ts';
import { needsGrant } from '../observation/news.ts';
import { oneLine } from '../observation/text.ts';
import { SECRET_FIELD, spaceWords } from '../page/secret-words.ts';
import type { Visit } from '../tab/visit.ts';
import { beyondControl, CONTROL } from '../trust/access.ts';
import { consequenceOfWords } from '../trust/consequence.ts';

export const MOVES = ['back', 'forward', 'reload'] as const;
export type Move = (typeof MOVES)[number];
const OFFSETS = { back: -1, forward: 1, reload: 0 } as const;

export function isMove(text: string): text is Move {
  return MOVES.includes(text as Move);
}

async function checkDestination(visit: Visit, url: string): Promise<void> {
  if (visit.access.delegate) visit.around.sites.checkDestination(url);
  await visit.access.authorize(url, CONTROL);
  visit.checkMayAct();
}

/** Waits for the page, and holds wherever it was redirected to the same rules as the address that was asked for. */
async function arrive(visit: Visit): Promise<void> {
  await visit.settle();
  const { state, tab } = visit;
  if (tab.failure?.kind === 'blocked' && state.blockedUrl) {
    const origin = originOf(state.blockedUrl);
    state.blockedUrl = undefined;
    throw new ToolError('PERMISSION_DENIED', `The address redirects to ${origin}, where agents may not go.`);
  }
  if (tab.failure?.kind === 'blocked' && state.withheld) {
    const message = oneLine(needsGrant(state.withheld), 400);
    state.withheld = undefined;
    throw new ToolError('PERMISSION_DENIED', message);
  }
  await visit.access.authorize(tab.url, CONTROL);
}

export async function goTo(visit: Visit, url: string): Promise<void> {
  await checkDestination(visit, url);
  visit.viewer.seen = undefined;
  // A server that never answers must not leave the tab stuck for the next call.
  const { signal } = visit.context;
  const stop = (): void => void visit.page.cdp.send('Page.stopLoading').catch(() => {});
  signal.addEventListener('abort', stop);
  const failure = await visit.around.browser
    .navigate(visit.page, url)
    .finally(() => signal.removeEventListener('abort', stop));
  if (failure && failure.kind !== 'blocked') {
    if (/UNSAFE_REDIRECT/.test(failure.detail)) {
      throw new ToolError('PERMISSION_DENIED', 'The address redirects to a local file or a page of the browser.');
    }
    const remedy = failure.kind === 'refused' ? 'Is its server running?' : 'Check the address.';
    throw new ToolError('TOOL_FAILED', `${oneLine(url, 200)} could not be loaded (${failure.detail}). ${remedy}`);
  }
  await arrive(visit);
}

export async function move(visit: Visit, where: Move): Promise<void> {
  const entry = await visit.around.browser.trails.neighbour(visit.page, OFFSETS[where]);
  if (!entry) {
    throw new ToolError('CONFLICT', `There is no page to go ${where} to.`);
  }
  await checkDestination(visit, entry.url);
  if (where === 'reload' && visit.state.posted.has(entry.url.replace(/#.*/, ''))) {
    const summary = 'Reload the answer to a form, which sends that form again.';
    await visit.access.authorize(entry.url, CONTROL, (site) => beyondControl('site-action', site, { summary }));
    visit.checkMayAct();
  }
  visit.viewer.seen = undefined;
  visit.loading.expect();
  await entry.go();
  await arrive(visit);
}

export async function answerDialog(visit: Visit, accept: boolean, text: string | undefined): Promise<void> {
  const { dialog, tabId } = visit.tab;
  if (!dialog) throw new ToolError('CONFLICT', 'This tab shows no dialog.');
  const asks = accept && (dialog.type === 'confirm' || dialog.type === 'prompt');
  if (asks) await visit.access.authorize(dialog.url, CONTROL);
  if (text && visit.access.protectsSecrets(dialog.url) && SECRET_FIELD.test(spaceWords(dialog.message))) {
    throw new ToolError('PERMISSION_DENIED', 'This dialog asks for a password or a code. Ask the user to answer it.');
  }
  const consequence = asks && visit.access.protectsSecrets(dialog.url) && consequenceOfWords(dialog.message);
  if (consequence) {
    const summary = `Accept "${oneLine(dialog.message, 200)}", which looks like it will ${consequence}.`;
    await visit.access.authorize(dialog.url, CONTROL, (site) => beyondControl('site-action', site, { summary }));
  }
  if (visit.tab.dialog !== dialog) throw new ToolError('CONFLICT', 'That dialog has closed. Observe the page again.');
  visit.checkMayAct();
  if (accept && dialog.type === 'beforeunload') visit.loading.expect();
  await visit.around.browser.answerDialog(tabId, accept, text ?? dialog.defaultText);
  await visit.settle(visit.documents.current(visit.page.frameId));
}
