import { readFile, stat } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import type {
  CodeAction,
  CompletionContext,
  Position,
  Range,
  ServerCapabilities,
  WorkspaceEdit,
} from 'vscode-languageserver-protocol';
import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { MAX_TEXT_BYTES } from '../../../protocol/files/editor.ts';
import { fingerprintOf, LANGUAGE_METHODS, type LanguageMethod } from '../../../protocol/files/language.ts';
import { ToolError } from '../../../protocol/result.ts';
import { ProjectId, ProjectPath } from '../../../protocol/schemas.ts';
import type { Editor } from '../../editor/index.ts';
import type { Projects } from '../../project/index.ts';
import type { Checker } from '../checks/checker.ts';
import { editsByPath, misreadAmong, renameEdits, writesOf } from '../edits.ts';
import { type Locations, placesOf } from '../places.ts';
import { MAX_DOCUMENT_CHARACTERS } from '../servers/documents.ts';
import { type Servers, Unavailable } from '../servers/servers.ts';
import type { Session } from '../servers/session.ts';

/** How many files outside a project stay readable after a jump has led to them. */
const MAX_NAMED_OUTSIDE = 500;

const Fingerprint = z.string().max(40).describe("The fingerprint of the editor's text");
const Point = z.object({ line: z.int(), character: z.int() });
const Json = z.record(z.string(), z.unknown());

function isSupported(method: LanguageMethod, capabilities: ServerCapabilities): boolean {
  if (method === 'completionItem/resolve') return capabilities.completionProvider?.resolveProvider === true;
  const name = method.slice('textDocument/'.length);
  const provider = capabilities[`${name === 'prepareRename' ? 'rename' : name}Provider` as keyof ServerCapabilities];
  return name === 'prepareRename' ? Boolean(provider?.prepareProvider) : Boolean(provider);
}

function overlaps(a: Range, b: Range): boolean {
  const isBefore = (x: Position, y: Position): boolean => (x.line - y.line || x.character - y.character) < 0;
  return !isBefore(a.end, b.start) && !isBefore(b.end, a.start);
}

async function editsOfAction(session: Session, given: CodeAction, signal: AbortSignal): Promise<WorkspaceEdit[]> {
  const { connection } = session;
  const provider = connection.capabilities.codeActionProvider;
  const needsResolving =
    !given.edit && given.data !== undefined && typeof provider === 'object' && provider.resolveProvider;
  const { edit, command } = needsResolving
    ? await connection.request<CodeAction>('codeAction/resolve', given, signal)
    : given;
  return [...(edit ? [edit] : []), ...(command ? await session.editsOf(command, signal) : [])];
}

/** What the editor asks on the user's behalf. */
export const editingTools = (
  servers: Servers,
  checker: Checker,
  { projects, editor }: { projects: Projects; editor: Editor },
) => {
  const namedOutside = new LRUCache<string, true>({ max: MAX_NAMED_OUTSIDE });
  const isCurrent = async (projectId: string, path: string, fingerprint: string): Promise<boolean> =>
    fingerprintOf(await editor.currentText(projectId, path)) === fingerprint;

  return {
    language_request: defineTool({
      description:
        "Pass one of the editor's questions to a file's language server. With needsText, ask again with the text.",
      capabilities: ['owner', 'read'],
      input: z.object({
        projectId: ProjectId,
        path: ProjectPath,
        method: z.enum(LANGUAGE_METHODS).describe('The request of the Language Server Protocol'),
        params: Json.describe('Its parameters, without the document'),
        fingerprint: Fingerprint.optional(),
        text: z
          .string()
          .max(MAX_DOCUMENT_CHARACTERS)
          .optional()
          .describe("The editor's text, where it is ahead of the server's"),
      }),
      output: z.object({
        result: z.unknown().optional(),
        needsText: z.boolean().optional(),
        isUnsupported: z.boolean().optional(),
      }),
      unlogged: ['params', 'text', 'fingerprint'],
      run: async ({ projectId, path: given, method, params, fingerprint, text }, { signal }) => {
        const { path } = await projects.resolve(projectId, given);
        const ask = async (
          session: Session,
        ): Promise<{ result?: unknown; needsText?: boolean; isUnsupported?: boolean }> => {
          const { connection, documents, diagnostics } = session;
          if (!isSupported(method, connection.capabilities)) return { isUnsupported: true };
          if (method === 'completionItem/resolve') return { result: await connection.request(method, params, signal) };
          const trigger = (params.context as CompletionContext | undefined)?.triggerCharacter;
          if (trigger && !connection.capabilities.completionProvider?.triggerCharacters?.includes(trigger)) return {};
          if (fingerprint !== undefined && !(await isCurrent(projectId, path, fingerprint))) return { needsText: true };
          const context =
            method === 'textDocument/codeAction'
              ? {
                  ...(params.context as object),
                  diagnostics: (diagnostics.get(path) ?? []).filter(({ range }) =>
                    overlaps(range, params.range as Range),
                  ),
                }
              : params.context;
          const result = await documents.using(
            path,
            ({ uri }) => connection.request(method, { ...params, context, textDocument: { uri } }, signal),
            text,
          );
          if (!/(efinition|implementation)$/.test(method)) return { result };
          const places = placesOf(projects.get(projectId).path, result as Locations);
          for (const place of places) if (place.isOutside) namedOutside.set(place.path, true);
          return { result: places };
        };
        try {
          return await servers.using(projectId, servers.definitionFor(path), signal, ask);
        } catch (error) {
          if (error instanceof Unavailable) return { isUnsupported: true };
          throw error;
        }
      },
    }),
    language_read_definition: defineTool({
      description: 'Read a file outside the project to which language_request has led.',
      capabilities: ['owner', 'read'],
      input: z.object({ file: z.string().max(4096).describe('Its full path, as the answer gave it') }),
      output: z.object({ text: z.string() }),
      run: async ({ file }) => {
        if (!namedOutside.get(file))
          throw new ToolError(
            'PERMISSION_DENIED',
            `${file} is outside the project. Go to a definition in it to read it.`,
          );
        const stats = await stat(file).catch(() => undefined);
        const text =
          stats?.isFile() && stats.size <= MAX_TEXT_BYTES ? await editor.decode(await readFile(file)) : undefined;
        if (text === undefined) throw new ToolError('NOT_FOUND', `${file} is gone, too large or not text.`);
        return { text };
      },
    }),
    language_edit: defineTool({
      description:
        'Carry out a rename or a code action. Edits to this file alone are returned for the editor to make; wider ones are saved.',
      capabilities: ['owner', 'write-files'],
      input: z.object({
        projectId: ProjectId,
        path: ProjectPath,
        fingerprint: Fingerprint,
        rename: z
          .object({ position: Point, newName: z.string().min(1) })
          .optional()
          .describe('A rename'),
        action: Json.optional().describe('A code action, as the server gave it'),
      }),
      output: z.object({
        isBehind: z.boolean().optional(),
        edits: z.array(z.object({ range: z.object({ start: Point, end: Point }), newText: z.string() })).optional(),
        saved: z.object({ groupId: z.string(), files: z.int() }).optional(),
      }),
      timeoutMs: 120_000,
      unlogged: ['action', 'fingerprint'],
      run: async ({ projectId, path: given, fingerprint, rename, action }, { caller, signal }) => {
        if (!rename === !action) throw new ToolError('VALIDATION_ERROR', 'Give either a rename or an action.');
        const { path } = await projects.resolve(projectId, given);
        if (!(await isCurrent(projectId, path, fingerprint))) return { isBehind: true };
        const root = projects.get(projectId).path;
        const files = await checker.usingCurrent(projectId, servers.definitionFor(path), signal, (session) =>
          session.documents.using(path, async ({ uri }) => {
            const { documents, connection } = session;
            if (rename)
              return renameEdits(documents, root, () =>
                connection.request('textDocument/rename', { textDocument: { uri }, ...rename }, signal),
              );
            const edited = editsByPath(root, await editsOfAction(session, action as unknown as CodeAction, signal));
            const [misread] = await misreadAmong(documents, root, edited.keys());
            if (!misread) return edited;
            throw new ToolError(
              'CONFLICT',
              `That would change ${misread}, which is not UTF-8. Open it, then try again.`,
            );
          }),
        );
        if (!(await isCurrent(projectId, path, fingerprint)))
          throw new ToolError('CONFLICT', `${path} changed meanwhile. Try again.`);
        if ([...files.keys()].every((each) => each === path)) return { edits: files.get(path) ?? [] };
        const label = rename ? `Rename to ${rename.newName}` : String(action?.title);
        const { groupId } = await editor.write(projectId, await writesOf(editor, projectId, files), {
          caller,
          label,
          signal,
        });
        return { saved: { groupId, files: files.size } };
      },
    }),
  };
};
