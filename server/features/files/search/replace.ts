import { ToolError } from '../../../protocol/result.ts';
import { type Hit, lineBreakOf } from './hits.ts';
import type { Search, SearchControl, SearchRequest } from './search.ts';

export const MAX_REPLACEMENTS = 100_000;

export interface ReplaceRequest extends SearchRequest {
  replacement: string;
  only?: { path: string; line: number; column: number }[] | undefined;
}

export interface FileReplacement {
  path: string;
  hits: Hit[];
  /** The unsaved text in which the hits were found. */
  draft: string | undefined;
}

function changedSince(path: string): ToolError {
  return new ToolError('CONFLICT', `${path} changed since it was searched. Nothing was replaced: search again.`);
}

/** Makes one file's replacements, after checking that each occurrence is still where it was found. */
export function applyHits(text: string, hits: readonly Hit[]): string {
  const pieces: string[] = [];
  const lineBreak = lineBreakOf(text);
  let [line, lineStart, copied] = [1, 0, 0];
  for (const hit of hits) {
    for (; line < hit.line; line++) {
      lineStart = text.indexOf(lineBreak, lineStart) + 1;
      if (lineStart === 0) throw changedSince(hit.path);
    }
    const start = lineStart + hit.column - 1;
    if (!text.startsWith(hit.matched, start)) throw changedSince(hit.path);
    // A last line with no ending goes by the one before it.
    const lineEnd = lineStart + hit.lineText.length;
    const around =
      lineEnd < text.length ? text.slice(lineEnd, lineEnd + 2) : text.slice(Math.max(0, lineStart - 2), lineStart);
    const ending = /\r\n|\r|\n/.exec(around)?.[0] ?? '\n';
    pieces.push(text.slice(copied, start), (hit.replacement ?? '').replace(/\r?\n/g, ending));
    copied = start + hit.matched.length;
  }
  return pieces.join('') + text.slice(copied);
}

/** What a replacement would do, file by file. */
export async function planReplacement(
  search: Search,
  request: ReplaceRequest,
  { accepts, signal }: Pick<SearchControl, 'accepts' | 'signal'>,
): Promise<FileReplacement[]> {
  const keyOf = ({ path, line, column }: Pick<Hit, 'path' | 'line' | 'column'>): string => `${line}:${column}:${path}`;
  const wanted = request.only && new Map(request.only.map((place) => [keyOf(place), place.path]));
  const paths = wanted && new Set(wanted.values());
  const { hits, truncated, drafts } = await search.find(request, {
    limit: MAX_REPLACEMENTS,
    accepts: (path) => (paths?.has(path) ?? true) && accepts(path),
    signal,
  });
  if (truncated) {
    throw new ToolError(
      'LIMIT_EXCEEDED',
      `That is more than ${MAX_REPLACEMENTS.toLocaleString('en')} replacements. Nothing was replaced: narrow the search.`,
    );
  }
  const files = new Map<string, FileReplacement>();
  for (const hit of hits) {
    if (wanted && !wanted.delete(keyOf(hit))) continue;
    const file = files.get(hit.path) ?? { path: hit.path, hits: [], draft: drafts.get(hit.path) };
    files.set(hit.path, file);
    file.hits.push(hit);
  }
  const [missed] = wanted?.values() ?? [];
  if (missed !== undefined) throw changedSince(missed);
  return [...files.values()];
}
