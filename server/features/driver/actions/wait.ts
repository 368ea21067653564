import { within } from '../../../core/index.ts';
import { ToolError } from '../../../protocol/result.ts';
import { readPage } from '../observation/read-page.ts';
import { shownIn, wordsOf } from '../observation/rows.ts';
import { DocumentGone } from '../tab/document.ts';
import type { Visit } from '../tab/visit.ts';
import { evaluate } from './script.ts';

/** Frames, styles and a script's variables change with no mutation of the main document to announce it. */
const RECHECK_MS = 100;
/** As in `heading "Done"`, which an agent may take from an observation. */
const OUTLINE_LINE = /^[a-z]+ "/;

export interface Wait {
  text?: string | undefined;
  gone?: string | undefined;
  condition?: string | undefined;
  seconds?: number | undefined;
}

/** Rows are joined with spaces, which the page does not have between a link and its full stop. */
function fold(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/ ?(\p{P}) ?/gu, '$1')
    .trim()
    .toLowerCase();
}

async function isMet(visit: Visit, { text, gone, condition }: Wait): Promise<boolean> {
  if (visit.page.isNavigating) return false;
  if (condition && !(await evaluate(visit, `Promise.resolve((${condition}\n)).then(Boolean)`))) return false;
  if (!text && !gone) return visit.loading.main === undefined || condition !== undefined;
  const { rows, scrub } = await readPage(visit, true);
  const textBy = (read: typeof shownIn): string => fold(rows.map((row) => read(row, scrub)).join(' '));
  const shown = textBy(shownIn);
  const shows = (wanted: string): boolean =>
    shown.includes(fold(wanted)) || (OUTLINE_LINE.test(wanted) && textBy(wordsOf).includes(fold(wanted)));
  return (!text || shows(text)) && !(gone && shows(gone));
}

/** With nothing named, waits for the page to load. */
export async function waitFor(visit: Visit, awaited: Wait): Promise<void> {
  const { text, gone, condition, seconds = 10 } = awaited;
  const endsAt = performance.now() + seconds * 1000;
  const notYet = (error: unknown): false => {
    if (error instanceof DocumentGone) return false;
    throw error;
  };
  while (!(await isMet(visit, awaited).catch(notYet))) {
    visit.checkIsWanted();
    if (performance.now() > endsAt) {
      const what = text
        ? `"${text}" did not appear`
        : gone
          ? `"${gone}" did not go`
          : condition
            ? 'The condition did not hold'
            : 'The page did not load';
      throw new ToolError('TIMEOUT', `${what} within ${seconds} s. Observe the page, or wait again.`);
    }
    const document = visit.page.isNavigating ? undefined : visit.documents.current(visit.page.frameId);
    await (document
      ? within(RECHECK_MS * 2, document.call('nextChange', RECHECK_MS)).catch(notYet)
      : visit.loading.nextChange(RECHECK_MS));
  }
}
