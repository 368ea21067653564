import type { TextEdit } from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { defineTool, isSecretPath, type Subject } from '../../../core/index.ts';
import { isDelegate } from '../../../protocol/caller.ts';
import { type Place, SEVERITIES } from '../../../protocol/files/language.ts';
import { ToolError } from '../../../protocol/result.ts';
import { ProjectId, ProjectPath } from '../../../protocol/schemas.ts';
import type { Editor } from '../../editor/index.ts';
import type { Projects } from '../../project/index.ts';
import type { Checker } from '../checks/checker.ts';
import { describeProblem } from '../checks/introduced.ts';
import { writesOf } from '../edits.ts';
import { MAX_PLACES, type Navigation } from '../navigation.ts';
import { type SourcesFor, withheldFor } from '../secrets.ts';

const MAX_WAIT_SECONDS = 600;
/** A server's first answer about a large project can take a while. */
const QUESTION_TIMEOUT_MS = 120_000;

const Span = z.object({ path: z.string(), line: z.int(), column: z.int(), endLine: z.int(), endColumn: z.int() });
const Quoted = Span.extend({ text: z.string(), isOutside: z.boolean().optional() });
const Target = z.object({
  projectId: ProjectId,
  path: ProjectPath,
  line: z.int().min(1).describe('A line on which the symbol stands, from 1'),
  symbol: z.string().min(1).max(500).optional().describe('Its name'),
  column: z.int().min(1).optional().describe('Its column, in place of its name'),
});

function renderPlaces(places: (Place & { text: string })[]): string[] {
  return places.map(({ path, line, column, text }) => `${path}:${line}:${column} ${text}`);
}

export const codeTools = (
  checker: Checker,
  navigation: Navigation,
  sourcesFor: SourcesFor,
  { projects, editor }: { projects: Projects; editor: Editor },
) => {
  const subject = async ({ projectId, path }: { projectId: string; path?: string | undefined }): Promise<Subject> =>
    path === undefined ? {} : { paths: [(await projects.resolve(projectId, path)).path] };
  const renaming = async (projectId: string, files: Map<string, TextEdit[]>, newName: string): Promise<Subject> => ({
    paths: await Promise.all([...files.keys()].map(async (path) => (await projects.resolve(projectId, path)).path)),
    preview: () => ({
      code: [`rename to ${newName} in`, ...[...files].map(([path, edits]) => `${path} (${edits.length})`)].join('\n'),
    }),
  });

  return {
    workspace_diagnostics: defineTool({
      description:
        'Get the current errors and warnings of a file, a folder or the whole project. Unless complete is true, there may be more.',
      capabilities: ['read'],
      input: z.object({
        projectId: ProjectId,
        path: ProjectPath.optional().describe('A file or folder; by default, the whole project'),
        waitSeconds: z
          .number()
          .positive()
          .max(MAX_WAIT_SECONDS)
          .default(45)
          .describe('How long to wait for the language servers'),
        limit: z.int().min(1).max(100_000).default(200).describe('The most to return, errors first'),
      }),
      output: z.object({
        diagnostics: z.array(
          Span.extend({
            severity: z.enum(SEVERITIES),
            message: z.string(),
            source: z.string().optional(),
            code: z.string().optional(),
          }),
        ),
        complete: z.boolean(),
        reason: z.string().optional(),
        checkedFiles: z.int(),
        total: z.int(),
      }),
      timeoutMs: (MAX_WAIT_SECONDS + 30) * 1000,
      subject,
      run: async ({ projectId, path = '.', waitSeconds, limit }, context) => {
        const { problems, reasons, checked } = await checker.check(projectId, path, waitSeconds * 1000, context);
        const found = problems
          .filter(({ severity }) => severity !== 'hint')
          .sort(
            (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || a.path.localeCompare(b.path),
          );
        if (found.length > limit)
          reasons.push(`These are the first ${limit} of ${found.length}. Name a path, or raise limit.`);
        const shown = found.slice(0, limit).map(({ tags: _, ...problem }) => problem);
        return {
          diagnostics: isDelegate(context.caller) ? await sourcesFor(projectId, context).screen(shown) : shown,
          complete: reasons.length === 0,
          reason: reasons.join(' ') || undefined,
          checkedFiles: checked,
          total: found.length,
        };
      },
      render: ({ diagnostics, reason, checkedFiles }) =>
        [...diagnostics.map(describeProblem), ...(reason ? [`INCOMPLETE: ${reason}`] : [])].join('\n') ||
        `No problems in ${checkedFiles} files.`,
    }),
    workspace_definition: defineTool({
      description: 'Find where a symbol is defined, with its type and documentation.',
      capabilities: ['read'],
      input: Target,
      output: z.object({ locations: z.array(Quoted), type: z.string() }),
      timeoutMs: QUESTION_TIMEOUT_MS,
      subject,
      run: async (target, context) => {
        const { places, type } = await navigation.definition(target, context);
        const { projectId } = target;
        const { path } = await projects.resolve(projectId, target.path);
        const secret = isDelegate(context.caller) && (await sourcesFor(projectId, context).behind(path));
        return {
          locations: await navigation.quote(projectId, places, context),
          type: secret ? withheldFor(secret) : type,
        };
      },
      render: ({ locations, type }) =>
        `${renderPlaces(locations).join('\n') || 'No definition in the project.'}\n${type}`.trim(),
    }),
    workspace_references: defineTool({
      description: 'Find every use of a symbol.',
      capabilities: ['read'],
      input: Target,
      output: z.object({ locations: z.array(Quoted), truncated: z.boolean() }),
      timeoutMs: QUESTION_TIMEOUT_MS,
      subject,
      run: async (target, context) => {
        const places = await navigation.references(target, context);
        return {
          locations: await navigation.quote(target.projectId, places, context),
          truncated: places.length > MAX_PLACES,
        };
      },
      render: ({ locations, truncated }) =>
        [...renderPlaces(locations), ...(truncated ? ['There are more.'] : [])].join('\n') || 'No references.',
    }),
    workspace_symbols: defineTool({
      description: "Get a file's outline, or find classes, functions and variables by name across the project.",
      capabilities: ['read'],
      input: z.object({
        projectId: ProjectId,
        path: ProjectPath.optional().describe('The file to outline'),
        query: z.string().min(1).max(200).optional().describe('A name, or part of one'),
      }),
      output: z.object({
        symbols: z.array(Span.extend({ name: z.string(), kind: z.string(), container: z.string().optional() })),
      }),
      timeoutMs: QUESTION_TIMEOUT_MS,
      subject,
      run: async ({ projectId, path, query }, { signal, mayRead }) => {
        if (path !== undefined) {
          const outline = await navigation.symbolsIn(projectId, path, signal);
          return { symbols: outline.filter(({ name }) => name.toLowerCase().includes(query?.toLowerCase() ?? '')) };
        }
        if (query === undefined) throw new ToolError('VALIDATION_ERROR', 'Give a path or a query.');
        const found = await navigation.findSymbols(projectId, query, signal);
        const symbols = found.filter((symbol) => mayRead(symbol.path)).slice(0, MAX_PLACES);
        // A link may give a secret file a harmless name.
        const real = await Promise.all(
          symbols.map((symbol) => projects.resolve(projectId, symbol.path).catch(() => symbol)),
        );
        return { symbols: symbols.filter((symbol, index) => mayRead((real[index] ?? symbol).path)) };
      },
      render: ({ symbols }) =>
        symbols
          .map(
            ({ path, line, kind, name, container }) =>
              `${path}:${line} ${kind} ${container ? `${container}.` : ''}${name}`,
          )
          .join('\n') || 'No symbols.',
    }),
    workspace_rename_symbol: defineTool({
      description: 'Rename a symbol wherever it is used. history_undo takes it back.',
      capabilities: ['write-files'],
      input: Target.extend({ newName: z.string().trim().min(1).max(500).describe('Its new name') }),
      output: z.object({ paths: z.array(z.string()), groupId: z.string() }),
      timeoutMs: QUESTION_TIMEOUT_MS,
      subject: async (target) => {
        const own = await subject(target);
        // Nothing about a secret file is worked out before the user has been asked.
        if (own.paths?.some(isSecretPath)) return own;
        return renaming(
          target.projectId,
          await navigation.rename(target, AbortSignal.timeout(QUESTION_TIMEOUT_MS)),
          target.newName,
        );
      },
      run: async (target, { caller, signal, authorize }) => {
        const { projectId, newName } = target;
        const files = await navigation.rename(target, signal);
        const writes = await writesOf(editor, projectId, files);
        await authorize(await renaming(projectId, files, newName));
        const { groupId } = await editor.write(projectId, writes, {
          caller,
          label: `Rename to ${newName}`,
          signal,
        });
        return { paths: [...files.keys()], groupId };
      },
      render: ({ paths, groupId }) => `Renamed (groupId ${groupId}) in:\n${paths.join('\n')}`,
    }),
  };
};
