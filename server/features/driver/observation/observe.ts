import { inspect } from '../actions/aim.ts';
import readerSource from '../page/reader.ts?script';
import { staleRef, type Visit } from '../tab/visit.ts';
import { READ } from '../trust/access.ts';
import { delta } from './delta.ts';
import { found, overview, pageFrom } from './excerpt.ts';
import { obstacleOf, STILL_LOADING, takeNews } from './news.ts';
import { type Reading, readPage, withMainDocument } from './read-page.ts';
import { endOf, type Row } from './rows.ts';
import { MAX_BYTES, oneLine, passage } from './text.ts';

export interface Query {
  find?: string | undefined;
  scope?: string | undefined;
  from?: number | undefined;
  reader?: boolean | undefined;
}

/** What is said in place of a page that cannot be read now. */
async function standIn(visit: Visit): Promise<string | undefined> {
  const { url, failure } = visit.tab;
  if (visit.page.isNavigating && !obstacleOf(visit)) return STILL_LOADING;
  if (!failure) return obstacleOf(visit);
  if (failure.kind === 'blocked') return 'The page was blocked. Go back, or navigate elsewhere.';
  await visit.access.authorize(url, READ);
  return `${oneLine(visit.scrubber([url], 'scrubData')(url), 300)} could not be loaded: ${failure.detail}`;
}

function caveatsOf({ hasModal, isCut }: Reading): string[] {
  return [
    ...(hasModal ? ['A modal dialog is open. What it covers is left out.'] : []),
    ...(isCut ? ['The page is too large or too deeply nested to read whole.'] : []),
  ];
}

/** Reads the page and words the result. `body` gets the bytes that the lines around it leave. */
async function report(
  visit: Visit,
  mayReuse: boolean,
  body: (reading: Reading, maxBytes: number) => string[],
): Promise<string> {
  const reading =
    (await standIn(visit)) ?? (await visit.untilDialog(readPage(visit, mayReuse))) ?? obstacleOf(visit) ?? '';
  const news = takeNews(visit);
  if (typeof reading === 'string') return [reading, ...news].join('\n');
  const around = [reading.heading, ...caveatsOf(reading), ...news].join('\n');
  const lines = body(reading, MAX_BYTES - Buffer.byteLength(around));
  const { document, rows, heading } = reading;
  visit.viewer.seen = { document, rows, heading };
  return [...lines, ...news].join('\n') || 'Nothing changed.';
}

/** What changed since the caller last saw the page, or the page itself if it is another. */
export function observeChanges(visit: Visit): Promise<string> {
  return report(visit, true, (reading, maxBytes) => {
    const { document, rows, heading, scrub } = reading;
    const { seen } = visit.viewer;
    if (seen?.document !== document) return [heading, ...caveatsOf(reading), ...overview(rows, scrub, maxBytes)];
    const changes = visit.showsScreen ? undefined : delta(seen.rows, rows, scrub, maxBytes);
    if (changes) return heading === seen.heading ? changes : [heading, ...changes];
    return [heading, ...caveatsOf(reading), ...overview(rows, scrub, maxBytes)];
  });
}

function narrow(visit: Visit, rows: Row[], scope: string): Row[] {
  const { document, id } = visit.target(scope);
  const index = rows.findIndex(({ line, source }) => line.id === id && source === document);
  if (index < 0) throw staleRef(scope);
  return rows.slice(index, endOf(rows, index));
}

/** The page's main content as Markdown, whole. */
export function readerView(visit: Visit): Promise<{ url: string; title: string; markdown: string }> {
  return withMainDocument(visit, async (document) => {
    const { url, title } = await document.call('place');
    const { value } = await document.evaluate(
      `globalThis.readAsMarkdown?.() ?? (() => {${readerSource};return readAsMarkdown()})()`,
    );
    const scrub = visit.scrubber([url]);
    return { url: visit.scrubber([url], 'scrubData')(url), title: scrub(title), markdown: scrub(value) };
  });
}

export async function observe(visit: Visit, { find, scope, from, reader }: Query): Promise<string> {
  if (!obstacleOf(visit) && visit.page.isNavigating) await visit.untilDialog(visit.loading.finish(0));
  if (reader) {
    const obstacle = await standIn(visit);
    if (obstacle) return obstacle;
    const { markdown } = await readerView(visit);
    const match = find ? markdown.toLowerCase().indexOf(find.toLowerCase(), from) : undefined;
    if (match === -1) return 'Nothing matches.';
    const start = match === undefined ? (from ?? 0) : Math.max(markdown.lastIndexOf('\n', match) + 1, match - 500);
    return passage(markdown, start, MAX_BYTES) || 'There is no text to read.';
  }
  if (scope && !obstacleOf(visit)) {
    const target = visit.target(scope);
    const { kind } = await inspect(visit, target);
    const document = kind === 'frame' ? await visit.documents.inside(target) : target.document;
    await visit.access.authorize(await document.address(), READ);
  }
  return report(visit, false, (reading, maxBytes) => {
    const { heading, scrub } = reading;
    const rows = scope ? narrow(visit, reading.rows, scope) : reading.rows;
    const opening = [heading, ...caveatsOf(reading)];
    if (find) return [...opening, ...found(rows, find, from ?? 0, scrub, maxBytes)];
    return [
      ...opening,
      ...(from === undefined ? overview(rows, scrub, maxBytes) : pageFrom(rows, from, scrub, maxBytes)),
    ];
  });
}
