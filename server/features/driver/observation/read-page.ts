import { within } from '../../../core/index.ts';
import { originOf } from '../../browser/index.ts';
import type { Outline } from '../page/api.ts';
import { DocumentGone, type PageDocument } from '../tab/document.ts';
import type { Visit } from '../tab/visit.ts';
import { READ } from '../trust/access.ts';
import { MASK } from '../trust/secrets.ts';
import type { Row, Scrub } from './rows.ts';
import { oneLine } from './text.ts';

/** A frame that is busy or stuck must not hold up the rest of the page. */
export const FRAME_PATIENCE_MS = 2000;
export const MAX_FRAME_DEPTH = 6;
const MAX_FRAMES = 50;
const MAX_ATTEMPTS = 4;

/** A page and its frames at one moment, as far as the caller may see them. */
export interface Reading {
  document: PageDocument;
  heading: string;
  rows: Row[];
  scrub: Scrub;
  hasModal: boolean;
  isCut: boolean;
}

class Reader {
  readonly addresses: string[] = [];
  private frames = 0;

  constructor(
    private readonly visit: Visit,
    private readonly mayReuse: boolean,
  ) {}

  async rowsOf(document: PageDocument, outline: Outline, holder?: Row, level = 0): Promise<Row[]> {
    const address = await document.address();
    this.addresses.push(address);
    const isOwn = this.visit.access.isOwn(address);
    for (const secret of outline.secrets) this.visit.state.secrets.note(secret);
    const indent = holder ? holder.depth + 1 : 0;
    const rows = outline.lines.map((line): Row => {
      const note = line.secret && `value=${isOwn ? JSON.stringify(oneLine(line.secret, 100)) : MASK}`;
      return { line, source: document, depth: line.depth + indent, isOnScreen: false, note };
    });
    if (holder?.isOnScreen !== false) for (const index of outline.onScreen) (rows[index] as Row).isOnScreen = true;
    const frames = rows.filter(({ line }) => line.isFrame);
    if (frames.length === 0) return rows;
    const contents = new Map<Row, Row[]>();
    await Promise.all(frames.map(async (row) => contents.set(row, await this.contentOf(document, row, level))));
    return rows.flatMap((row) => [row, ...(contents.get(row) ?? [])]);
  }

  private async contentOf(document: PageDocument, row: Row, level: number): Promise<Row[]> {
    if (++this.frames > MAX_FRAMES || level >= MAX_FRAME_DEPTH) {
      row.note = 'not read: too many frames';
      return [];
    }
    const read = async (): Promise<{ inner: PageDocument; outline: Outline } | string> => {
      const inner = await this.visit.documents.inside({ document, id: row.line.id ?? 0 });
      const address = await inner.address();
      if (this.visit.access.mayRead(address)) return { inner, outline: await inner.outline(this.mayReuse) };
      return `not shown: ${oneLine(originOf(address), 100)} needs the user's leave; observe with this scope to ask`;
    };
    const outcome = (await within(FRAME_PATIENCE_MS, read()).catch(() => undefined)) ?? 'not read: it does not answer';
    if (typeof outcome !== 'string') return this.rowsOf(outcome.inner, outcome.outline, row, level + 1);
    row.note = outcome;
    return [];
  }
}

/** Runs `use` on the tab's document once the caller may read it, and again if the page navigates meanwhile. */
export async function withMainDocument<Value>(
  visit: Visit,
  use: (document: PageDocument) => Promise<Value>,
): Promise<Value> {
  for (let attempt = 1; ; attempt++) {
    try {
      const document = await visit.documents.main();
      // Chromium's error page stands for the address that failed.
      await visit.access.authorize(visit.tab.failure ? visit.tab.url : await document.address(), READ);
      return await use(document);
    } catch (error) {
      if (!(error instanceof DocumentGone) || attempt === MAX_ATTEMPTS) throw error;
      await visit.settle();
    }
  }
}

export function readPage(visit: Visit, mayReuse: boolean): Promise<Reading> {
  return withMainDocument(visit, async (document) => {
    const outline = await document.outline(mayReuse);
    const reader = new Reader(visit, mayReuse);
    const rows = await reader.rowsOf(document, outline);
    const scrub = visit.scrubber(reader.addresses);
    const url = oneLine(visit.scrubber([outline.url], 'scrubData')(outline.url), 300);
    const heading = `page ${JSON.stringify(oneLine(scrub(outline.title), 150))} ${url}`;
    return { document, heading, rows, scrub, hasModal: outline.hasModal, isCut: outline.isCut };
  });
}
