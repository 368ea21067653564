import { pathToFileURL } from 'node:url';
import type { server } from 'typescript';
import type {
  Diagnostic,
  DiagnosticSeverity,
  LogMessageParams,
  Range,
  SymbolInformation,
  SymbolKind,
} from 'vscode-languageserver-protocol';
import { SYMBOL_KINDS } from '../../../protocol/files/language.ts';
import type { Connection } from './connection.ts';

const SEVERITY_OF: Record<string, DiagnosticSeverity> = { error: 1, warning: 2, message: 3, suggestion: 4 };
const KIND_NAMES: Record<string, string> = {
  const: 'constant',
  type: 'interface',
  'local function': 'function',
  'enum member': 'member',
};
const VARIABLE = 13;
const MAX_SYMBOLS = 200;
/** Programs stay in memory after a check, for the next one, up to about this many files in all. */
const KEPT_FILES = 10_000;

/** Files that are compiled together. Its name is its tsconfig's full path, if it has one. */
export interface Program {
  name: string;
  files: string[];
}

interface ListedProgram {
  info?: { projectName: string };
  files?: { fileName: string; isSourceOfProjectReferenceRedirect: boolean }[];
}

function rangeOf({ start, end }: server.protocol.TextSpan): Range {
  return {
    start: { line: start.line - 1, character: start.offset - 1 },
    end: { line: end.line - 1, character: end.offset - 1 },
  };
}

/**
 * typescript-language-server pushes diagnostics in several parts, with no version and no word when it is done.
 * Asking the compiler behind it gives an answer that is whole and current.
 */
export class Tsserver {
  /** The tsconfigs that were loaded by name, with the number of files in each. */
  private readonly loaded = new Map<string, number>();

  constructor(private readonly connection: Connection) {
    // The language server outlives a compiler that was killed, and from then on answers everything with nothing.
    connection.rpc.onNotification('window/logMessage', ({ message }: LogMessageParams) => {
      if (message.includes('[tsserver] Exited')) connection.end(message);
    });
  }

  /** The language server would answer for a compiler that hangs. */
  readonly ping = (): Promise<unknown> => this.ask('status', {});

  /** By default the compiler learns of a new file on Linux only after a second. */
  async configure(): Promise<void> {
    await this.ask('configure', { watchOptions: { synchronousWatchDirectory: true } });
  }

  async reloadProjects(signal: AbortSignal): Promise<void> {
    await this.ask('reloadProjects', {}, signal);
  }

  /** The full paths of the files that import this one. */
  async importersOf(uri: string, signal: AbortSignal): Promise<string[]> {
    const body = await this.ask<server.protocol.FileReferencesResponseBody>('fileReferences', { file: uri }, signal);
    return body.refs.map(({ file }) => file);
  }

  /** The tsconfig of the program that holds this file, if it has one. */
  async configurationOf(uri: string, signal: AbortSignal): Promise<string | undefined> {
    const args = { file: uri, needFileNameList: false };
    const { configFileName } = await this.ask<server.protocol.ProjectInfo>('projectInfo', args, signal);
    return configFileName.endsWith('.json') ? configFileName : undefined;
  }

  /** The full paths of all the files in the program that holds this one. */
  async filesWith(uri: string, signal: AbortSignal): Promise<string[]> {
    const args = { file: uri, needFileNameList: true };
    return (await this.ask<server.protocol.ProjectInfo>('projectInfo', args, signal)).fileNames ?? [];
  }

  /** The symbols that match, in the project that holds this file. */
  async symbols(uri: string, searchValue: string, signal: AbortSignal): Promise<SymbolInformation[]> {
    const args = { file: uri, searchValue, maxResultCount: MAX_SYMBOLS };
    const items = await this.ask<server.protocol.NavtoItem[]>('navto', args, signal);
    return items
      .filter(({ kind }) => kind !== 'alias')
      .map(({ name, kind, containerName, file, ...span }) => ({
        name,
        containerName,
        kind: (SYMBOL_KINDS.indexOf(KIND_NAMES[kind] ?? kind) + 1 || VARIABLE) as SymbolKind,
        location: { uri: pathToFileURL(file).href, range: rangeOf(span) },
      }));
  }

  /** The program that holds an open file, or else the one of that name. */
  async programOf(file: string, signal: AbortSignal, projectFileName?: string): Promise<Program> {
    const args = { file, projectFileName, needFileNameList: false };
    const { configFileName: name } = await this.ask<server.protocol.ProjectInfo>('projectInfo', args, signal);
    // Only this list tells which files belong to a project that is referred to. The compiler finds no error in those.
    const all = await this.ask<ListedProgram[]>(
      'synchronizeProjectList',
      { knownProjects: [], includeProjectReferenceRedirectInfo: true },
      signal,
    );
    const files = all.find(({ info }) => info?.projectName === name)?.files ?? [];
    return { name, files: files.flatMap((each) => (each.isSourceOfProjectReferenceRedirect ? [] : each.fileName)) };
  }

  /** Loads the program of a `tsconfig.json` or `jsconfig.json`, though none of its files is open. */
  async load(config: string, signal: AbortSignal): Promise<Program> {
    const holderOf = (each: string): string => `${each}.held`;
    if (!this.loaded.has(config)) {
      // The latest goes: a check walks them in the same order each time, so to drop the oldest would keep none of use.
      const [latest] = [...this.loaded.keys()].slice(-1);
      if (latest && [...this.loaded.values()].reduce((sum, count) => sum + count) > KEPT_FILES) {
        this.loaded.delete(latest);
        await this.ask('closeExternalProject', { projectFileName: holderOf(latest) });
      }
      const project = { projectFileName: holderOf(config), rootFiles: [{ fileName: config }], options: {} };
      this.loaded.set(config, 0);
      await this.ask('openExternalProject', project);
    }
    const program = await this.programOf(config, signal, config);
    if (this.loaded.has(config)) this.loaded.set(config, program.files.length);
    return program;
  }

  /** `file` is the URI of an open file, or the full path of any file in `program`. */
  async diagnose(file: string, withHints: boolean, signal: AbortSignal, program?: string): Promise<Diagnostic[]> {
    const args = { file, projectFileName: program };
    const kinds = ['syntactic', 'semantic', ...(withHints ? ['suggestion'] : [])];
    const lists = await Promise.all(
      kinds.map((kind) => this.ask<server.protocol.Diagnostic[]>(`${kind}DiagnosticsSync`, args, signal)),
    );
    return lists.flat().map(({ start, end, text, code, category, reportsUnnecessary, reportsDeprecated }) => ({
      range: rangeOf({ start, end }),
      message: text,
      code,
      source: 'ts',
      severity: SEVERITY_OF[category] ?? 1,
      tags: reportsUnnecessary ? [1] : reportsDeprecated ? [2] : undefined,
    }));
  }

  private async ask<Body>(command: string, args: object, signal?: AbortSignal): Promise<Body> {
    const params = { command: 'typescript.tsserverRequest', arguments: [command, args] };
    const response = await this.connection.request<{ type: string; body: Body }>(
      'workspace/executeCommand',
      params,
      signal,
    );
    if (response.type === 'noServer') this.connection.end('its compiler has exited.');
    this.connection.ended.throwIfAborted();
    if (response.type !== 'response') throw new Error(`TypeScript gave no answer to ${command}.`);
    return response.body;
  }
}
