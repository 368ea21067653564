import * as z from 'zod';
import { defineTool, isSecretPath, type ToolContext } from '../../../core/index.ts';
import { isDelegate } from '../../../protocol/caller.ts';
import type { SearchMatch } from '../../../protocol/files/files.ts';
import { ProjectId, ProjectPath } from '../../../protocol/schemas.ts';
import type { Editor } from '../../editor/index.ts';
import { type Hit, matchesOf } from './hits.ts';
import { applyHits, type FileReplacement, MAX_REPLACEMENTS, planReplacement } from './replace.ts';
import type { Search } from './search.ts';

const STREAM_MS = 60;
const MAX_PREVIEWED_HITS = 200;

const Text = z
  .string()
  .max(10_000)
  .refine((text) => !text.includes('\0'), 'It cannot hold a NUL character');
const Globs = z.array(Text.max(500)).max(100).optional();
const Query = z.object({
  projectId: ProjectId,
  query: Text.min(1).describe('The text to find'),
  regex: z.boolean().optional().describe('Read the query as a regular expression'),
  matchCase: z.boolean().optional().describe('Tell upper from lower case'),
  wholeWord: z.boolean().optional().describe('Find whole words only'),
  path: ProjectPath.optional().describe('Only this folder or file'),
  include: Globs.describe('Only files that match one of these globs, such as *.ts or src/lib'),
  exclude: Globs.describe('No files that match one of these globs'),
  includeIgnored: z.boolean().optional().describe('Also ignored files and node_modules'),
  unsaved: z.boolean().optional().describe("Use the editor's unsaved text where a file has some"),
});
const Match = z.object({
  path: z.string(),
  line: z.int(),
  text: z.string(),
  textColumn: z.int(),
  ranges: z.array(z.object({ column: z.int(), length: z.int(), replacement: z.string().optional() })),
});

/** Reports matches as JSON while a search is still running. One that ends quickly sends only its result. */
function streamTo({ progress }: ToolContext): { onHits(hits: Hit[]): void; stop(): void } {
  let waiting: Hit[][] = [];
  const timer = setInterval(() => {
    if (waiting.length > 0) progress({ output: `${JSON.stringify(matchesOf(waiting.flat()))}\n` });
    waiting = [];
  }, STREAM_MS);
  return { onHits: (hits) => void waiting.push(hits), stop: () => clearInterval(timer) };
}

function renderMatches(matches: SearchMatch[]): string[] {
  return matches.flatMap(({ path, line, text }, index) => [
    ...(matches[index - 1]?.path === path ? [] : [path]),
    `  ${line}: ${text.trim()}`,
  ]);
}

function previewOf(files: FileReplacement[]): { code: string } {
  const hits = files.flatMap((file) => file.hits);
  const lines = hits
    .slice(0, MAX_PREVIEWED_HITS)
    .map(({ path, line, matched, replacement }) => `${path}:${line}  ${matched} → ${replacement}`);
  const rest = hits.length - lines.length;
  return { code: [...lines, ...(rest > 0 ? [`and ${rest} more`] : [])].join('\n') };
}

const isOpen = (path: string): boolean => !isSecretPath(path);

export const searchTools = (search: Search, editor: Editor) => ({
  workspace_search: defineTool({
    description: "Find text in the project's files, leaving out ignored ones. Case does not matter by default.",
    capabilities: ['read'],
    input: Query.extend({
      replacement: Text.optional().describe('Show what workspace_replace would put in place of each match'),
      limit: z.int().min(1).max(20_000).default(200).describe('The most occurrences to return'),
      stream: z.boolean().optional().describe('Also report matches as progress, in lines of JSON'),
    }),
    output: z.object({ matches: z.array(Match), truncated: z.boolean() }),
    unlogged: ['query', 'replacement'],
    run: async ({ limit, stream, ...request }, context) => {
      const streaming = stream ? streamTo(context) : undefined;
      const control = { limit, accepts: context.mayRead, signal: context.signal, onHits: streaming?.onHits };
      const { hits, truncated } = await search.find(request, control).finally(streaming?.stop);
      return { matches: matchesOf(hits), truncated };
    },
    render: ({ matches, truncated }) =>
      [...renderMatches(matches), ...(truncated ? ['There are more. Narrow the search, or raise limit.'] : [])].join(
        '\n',
      ) || 'No matches.',
  }),
  workspace_replace: defineTool({
    description: 'Replace text across files, in all or none of them. history_undo takes it back.',
    capabilities: ['write-files'],
    input: Query.extend({
      replacement: Text.describe('The new text. With regex, $1, $<name>, $& and \\n work'),
      only: z
        .array(z.object({ path: ProjectPath, line: z.int().min(1), column: z.int().min(1) }))
        .max(MAX_REPLACEMENTS)
        .optional()
        .describe('Only the occurrences at these places'),
    }),
    output: z.object({ replaced: z.int(), paths: z.array(z.string()), groupId: z.string().optional() }),
    timeoutMs: 300_000,
    unlogged: ['query', 'replacement', 'only'],
    subject: async (request) => {
      const files = await planReplacement(search, request, { accepts: isOpen, signal: AbortSignal.timeout(60_000) });
      return { paths: files.map(({ path }) => path), isIdle: files.length === 0, preview: () => previewOf(files) };
    },
    run: async (request, context) => {
      const { caller, signal } = context;
      const files = await planReplacement(search, request, {
        accepts: isDelegate(caller) ? isOpen : () => true,
        signal,
      });
      const paths = files.map(({ path }) => path);
      if (files.length === 0) return { replaced: 0, paths };
      await context.authorize({ paths, preview: () => previewOf(files) });
      const writes = files.map(({ path, hits, draft }) =>
        draft === undefined
          ? { path, text: (text: string): string => applyHits(text, hits) }
          : { path, text: applyHits(draft, hits), basedOn: draft },
      );
      const { groupId } = await editor.write(request.projectId, writes, { caller, label: 'Replace' });
      return { replaced: files.reduce((sum, { hits }) => sum + hits.length, 0), paths, groupId };
    },
    render: ({ replaced, paths, groupId }) =>
      replaced === 0 ? 'No matches.' : `Replaced ${replaced} (groupId ${groupId}) in:\n${paths.join('\n')}`,
  }),
});
