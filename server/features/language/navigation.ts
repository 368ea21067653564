import type { DocumentSymbol, Hover, Position, SymbolInformation, TextEdit } from 'vscode-languageserver-protocol';
import type { ToolContext } from '../../core/index.ts';
import { isDelegate } from '../../protocol/caller.ts';
import { type Place, SYMBOL_KINDS, spanOf } from '../../protocol/files/language.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Editor } from '../editor/index.ts';
import type { Files } from '../files/index.ts';
import type { Projects } from '../project/index.ts';
import type { Checker } from './checks/checker.ts';
import { renameEdits } from './edits.ts';
import { type Locations, type Pointer, placeOf, placesOf, positionOf } from './places.ts';
import type { Documents } from './servers/documents.ts';
import type { Servers } from './servers/servers.ts';
import type { Session } from './servers/session.ts';

export const MAX_PLACES = 500;
/** TypeScript searches only the project that holds a given file, so it is asked about one file in each of this many folders. */
const MAX_SEARCHED_FOLDERS = 12;

type Target = Pointer & { projectId: string };

export interface FoundSymbol extends Place {
  name: string;
  kind: string;
  container?: string | undefined;
}

function hoverText({ contents }: Hover): string {
  return [contents]
    .flat()
    .map((part) => (typeof part === 'string' ? part : part.value))
    .join('\n')
    .trim();
}

/** Questions about a symbol, answered for the disk as it is now. */
export class Navigation {
  constructor(
    private readonly servers: Servers,
    private readonly checker: Checker,
    private readonly services: { projects: Projects; editor: Editor; files: Files },
  ) {}

  async definition(target: Target, context: ToolContext): Promise<{ places: Place[]; type: string }> {
    return this.at(target, context.signal, async (ask, root) => {
      const [locations, hover] = await Promise.all([ask<Locations>('definition'), ask<Hover | null>('hover')]);
      return { places: placesOf(root, locations), type: hover ? hoverText(hover) : '' };
    });
  }

  references(target: Target, { signal }: ToolContext): Promise<Place[]> {
    return this.at(target, signal, async (ask, root) =>
      placesOf(root, await ask('references', { context: { includeDeclaration: true } })),
    );
  }

  rename(target: Target & { newName: string }, signal: AbortSignal): Promise<Map<string, TextEdit[]>> {
    return this.at(target, signal, async (ask, root, documents) => {
      const files = await renameEdits(documents, root, () => ask('rename', { newName: target.newName }));
      if (files.size === 0) throw new ToolError('VALIDATION_ERROR', 'There is nothing here that can be renamed.');
      return files;
    });
  }

  /** A file's outline, in order, each symbol after the one that holds it. */
  async symbolsIn(projectId: string, given: string, signal: AbortSignal): Promise<FoundSymbol[]> {
    const { path } = await this.services.projects.resolve(projectId, given);
    const symbols = await this.servers.using(
      projectId,
      this.servers.definitionFor(path),
      signal,
      ({ documents, connection }) => {
        documents.markStale((each) => each === path);
        return documents.using(path, ({ uri }) =>
          connection.request<(DocumentSymbol | SymbolInformation)[] | null>(
            'textDocument/documentSymbol',
            { textDocument: { uri } },
            signal,
          ),
        );
      },
    );
    const flatten = (each: DocumentSymbol | SymbolInformation, container?: string): FoundSymbol[] =>
      'location' in each
        ? [this.symbolOf(projectId, each)]
        : [
            {
              name: each.name,
              kind: SYMBOL_KINDS[each.kind - 1] ?? 'symbol',
              container,
              path,
              ...spanOf(each.selectionRange),
            },
            ...(each.children ?? []).flatMap((child) => flatten(child, each.name)),
          ];
    return (symbols ?? []).flatMap((each) => flatten(each)).sort((a, b) => a.line - b.line || a.column - b.column);
  }

  /** Asks every server that has files in the project and can be had. */
  async findSymbols(projectId: string, query: string, signal: AbortSignal): Promise<FoundSymbol[]> {
    const { catalogue } = this.servers;
    const paths = await this.services.files.list(projectId);
    const ask = async ({ documents, connection, tsserver }: Session, own: string[]): Promise<SymbolInformation[]> => {
      if (!connection.capabilities.workspaceSymbolProvider) return [];
      const byFolder = new Map(
        own.map((path) => [
          path
            .split('/')
            .slice(0, -1)
            .slice(0, /^(packages|apps)\//.test(path) ? 2 : 1)
            .join('/'),
          path,
        ]),
      );
      const found: SymbolInformation[][] = [];
      for (const path of [...byFolder.values()].slice(0, tsserver ? MAX_SEARCHED_FOLDERS : 1)) {
        const list = tsserver
          ? documents.using(path, ({ uri }) => tsserver.symbols(uri, query, signal))
          : documents.using(path, () =>
              connection.request<SymbolInformation[] | null>('workspace/symbol', { query }, signal),
            );
        found.push((await list) ?? []);
      }
      return found.flat();
    };
    const answers = await Promise.allSettled(
      catalogue.all().flatMap((definition) => {
        const own = paths.filter((path) => catalogue.forPath(path) === definition);
        return own.length > 0 && definition.id !== 'web'
          ? [this.servers.using(projectId, definition, signal, (session) => ask(session, own))]
          : [];
      }),
    );
    const [first] = answers;
    if (first?.status === 'rejected' && answers.every(({ status }) => status === 'rejected')) throw first.reason;
    const symbols = answers
      .flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []))
      .map((each) => this.symbolOf(projectId, each));
    const rank = ({ name }: FoundSymbol): number =>
      Number(name !== query) + Number(!name.toLowerCase().startsWith(query.toLowerCase()));
    return [
      ...new Map(
        symbols.filter(({ isOutside }) => !isOutside).map((each) => [`${each.path} ${each.line} ${each.name}`, each]),
      ).values(),
    ].sort((a, b) => rank(a) - rank(b));
  }

  /** The places that the caller may see, each with the text of its line. */
  async quote(
    projectId: string,
    places: Place[],
    { caller, mayRead }: ToolContext,
  ): Promise<(Place & { text: string })[]> {
    const shown = places
      .filter(({ path, isOutside }) => (isOutside ? !isDelegate(caller) : mayRead(path)))
      .slice(0, MAX_PLACES);
    const lines = new Map<string, string[]>();
    for (const path of new Set(shown.filter(({ isOutside }) => !isOutside).map((place) => place.path))) {
      // A link may give a secret file a harmless name.
      const read = async (): Promise<string> =>
        mayRead((await this.services.projects.resolve(projectId, path)).path)
          ? this.services.editor.currentText(projectId, path)
          : '';
      lines.set(path, (await read().catch(() => '')).split('\n'));
    }
    return shown.map((place) => ({
      ...place,
      text: lines.get(place.path)?.[place.line - 1]?.trim().slice(0, 200) ?? '',
    }));
  }

  private symbolOf(projectId: string, { name, kind, containerName, location }: SymbolInformation): FoundSymbol {
    const place = placeOf(this.services.projects.get(projectId).path, location);
    return { name, kind: SYMBOL_KINDS[kind - 1] ?? 'symbol', container: containerName || undefined, ...place };
  }

  private async at<Value>(
    { projectId, ...pointer }: Target,
    signal: AbortSignal,
    work: (
      ask: <Result>(method: string, more?: object) => Promise<Result>,
      root: string,
      documents: Documents,
    ) => Promise<Value>,
  ): Promise<Value> {
    const { projects } = this.services;
    const { path } = await projects.resolve(projectId, pointer.path);
    return this.checker.usingCurrent(projectId, this.servers.definitionFor(path), signal, ({ documents, connection }) =>
      documents.using(path, async ({ uri, text }) => {
        const position: Position = positionOf(text, pointer);
        return work(
          (method, more) =>
            connection.request(`textDocument/${method}`, { textDocument: { uri }, position, ...more }, signal),
          projects.get(projectId).path,
          documents,
        );
      }),
    );
  }
}
