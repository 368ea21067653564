import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import type {
  ApplyWorkspaceEditParams,
  Command,
  Diagnostic,
  FullDocumentDiagnosticReport,
  PublishDiagnosticsParams,
  WorkspaceEdit,
} from 'vscode-languageserver-protocol';
import { type Core, Emitter } from '../../../core/index.ts';
import { isUnder } from '../../../protocol/files/paths.ts';
import type { FileChange } from '../../../protocol/files/watcher.ts';
import { pathOfUri } from '../places.ts';
import { abortable } from '../waiting.ts';
import type { Launch, ServerDefinition } from './catalogue.ts';
import { Connection } from './connection.ts';
import { Documents, type OpenDocument, type TextSource } from './documents.ts';
import { RustAnalyzer } from './rust.ts';
import { Tsserver } from './typescript.ts';

const CHANGE_TYPES = { created: 1, changed: 2, deleted: 3 };

/** A running language server in one project. */
export class Session {
  readonly connection: Connection;
  readonly documents: Documents;
  readonly tsserver: Tsserver | undefined;
  readonly rust: RustAnalyzer | undefined;
  /** Fires when the server has something new to say about files that did not change. */
  readonly outdated = new Emitter<void>();
  /** The last diagnostics of each file that had any, as the server put them, which a request for fixes must repeat. */
  readonly diagnostics = new Map<string, Diagnostic[]>();
  /** The size and times of its files when the server was last brought up to date with the disk. */
  stamps: ReadonlyMap<string, string> | undefined;
  /** How often it has been told of changes on disk. */
  announcements = 0;
  readonly startedAt = Date.now();
  private readonly pushed = new Map<string, Diagnostic[]>();
  private readonly awaited = new Map<string, Set<(params: PublishDiagnosticsParams) => void>>();
  private readonly commands = new Mutex();
  private collectedEdits: WorkspaceEdit[] | undefined;

  constructor(
    core: Core,
    readonly definition: ServerDefinition,
    launch: Launch,
    private readonly source: TextSource,
  ) {
    this.connection = new Connection(core, definition, launch, source.root);
    this.documents = new Documents(this.connection, source);
    this.tsserver = definition.isBuiltIn && definition.id === 'typescript' ? new Tsserver(this.connection) : undefined;
    this.rust = definition.id === 'rust-analyzer' ? new RustAnalyzer(this.connection) : undefined;
    const { rpc } = this.connection;
    rpc.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
      const path = pathOfUri(source.root, params.uri);
      if (path !== undefined) this.receive(path, params);
    });
    rpc.onRequest('workspace/diagnostic/refresh', () => {
      this.outdated.emit();
      return null;
    });
    // A server changes files only in answer to a command that the user chose.
    rpc.onRequest('workspace/applyEdit', ({ edit }: ApplyWorkspaceEditParams) => ({
      applied: this.collectedEdits?.push(edit) !== undefined,
    }));
  }

  async start(): Promise<void> {
    await this.connection.initialize();
    await this.tsserver?.configure();
    void this.connection.endIfHung(this.tsserver?.ping);
  }

  announce(all: readonly FileChange[]): void {
    const changes = this.rust?.sift(all) ?? all;
    if (changes.length === 0) return;
    this.announcements++;
    this.documents.markStale((path) => changes.some((change) => isUnder(path, change.path)));
    this.connection.notify('workspace/didChangeWatchedFiles', {
      changes: changes.map(({ path, type }) => ({ uri: this.documents.uriOf(path), type: CHANGE_TYPES[type] })),
    });
    const sync = this.connection.capabilities.textDocumentSync;
    for (const { path, type } of typeof sync === 'object' && sync.save ? changes : []) {
      const uri = type === 'deleted' ? undefined : this.documents.get(path)?.uri;
      if (uri) this.connection.notify('textDocument/didSave', { textDocument: { uri } });
    }
  }

  /**
   * The diagnostics of the file's current text. It waits for them, and never answers with older ones. Given a TypeScript
   * `program` that holds the file, it leaves the file unopened, so the session must be up to date with the disk.
   */
  async diagnose(path: string, signal: AbortSignal, withHints = false, program?: string): Promise<Diagnostic[]> {
    const { tsserver, documents } = this;
    const ask = (document: OpenDocument): Promise<Diagnostic[]> => {
      if (tsserver) return tsserver.diagnose(document.uri, withHints, signal);
      return this.connection.capabilities.diagnosticProvider
        ? this.pull(document, signal)
        : this.awaitPush(document, signal);
    };
    const diagnostics = await (tsserver && program
      ? documents.settle().then(() => tsserver.diagnose(join(this.source.root, path), withHints, signal, program))
      : (this.rust?.whenChecked(signal, () => documents.using(path, ask)) ?? documents.using(path, ask)));
    if (diagnostics.length > 0) this.diagnostics.set(path, diagnostics);
    else this.diagnostics.delete(path);
    return diagnostics;
  }

  /** Runs a command of the server's, and resolves to the edits that it asks for meanwhile. */
  editsOf({ command, arguments: args }: Command, signal: AbortSignal): Promise<WorkspaceEdit[]> {
    return this.commands.runExclusive(async () => {
      const edits: WorkspaceEdit[] = [];
      this.collectedEdits = edits;
      try {
        await this.connection.request('workspace/executeCommand', { command, arguments: args }, signal);
      } finally {
        this.collectedEdits = undefined;
      }
      return edits;
    });
  }

  private async pull({ path, uri }: OpenDocument, signal: AbortSignal): Promise<Diagnostic[]> {
    const report = await this.connection.request<FullDocumentDiagnosticReport>(
      'textDocument/diagnostic',
      { textDocument: { uri } },
      signal,
    );
    // rust-analyzer answers with its own findings, and pushes those of `cargo check`, in other words. gopls pushes the
    // same as it answers, only later.
    const pushed = (this.definition.id !== 'gopls' && this.pushed.get(path)) || [];
    const keyOf = ({ range, message, code, severity }: Diagnostic): string =>
      JSON.stringify([range.start, severity, (this.rust && code) || message]);
    return [...new Map([...pushed, ...(report.items ?? [])].map((each) => [keyOf(each), each])).values()];
  }

  private async awaitPush(document: OpenDocument, signal: AbortSignal): Promise<Diagnostic[]> {
    this.documents.resend(document);
    const { path, version: wanted } = document;
    const waiters = this.awaited.get(path) ?? new Set();
    this.awaited.set(path, waiters);
    let waiter = (_: PublishDiagnosticsParams): void => {};
    const answer = new Promise<Diagnostic[]>((resolve) => {
      waiter = ({ version, diagnostics }) => (version ?? wanted) >= wanted && resolve(diagnostics);
      waiters.add(waiter);
    });
    // A server may offer to be asked only after it has started.
    const offered = this.connection.offersPull.then(() => (waiters.has(waiter) ? this.pull(document, signal) : []));
    try {
      return await abortable(Promise.race([answer, offered]), signal, this.connection.ended);
    } finally {
      if (waiters.delete(waiter) && waiters.size === 0) this.awaited.delete(path);
    }
  }

  private receive(path: string, params: PublishDiagnosticsParams): void {
    const isNews = JSON.stringify(this.pushed.get(path) ?? []) !== JSON.stringify(params.diagnostics);
    if (params.diagnostics.length > 0) this.pushed.set(path, params.diagnostics);
    else this.pushed.delete(path);
    const waiters = this.awaited.get(path);
    for (const waiter of waiters ?? []) waiter(params);
    if (isNews && !waiters && this.source.isInEditor(path)) this.outdated.emit();
  }
}
