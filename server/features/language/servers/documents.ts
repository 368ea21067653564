import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Mutex } from 'async-mutex';
import { fingerprintOf } from '../../../protocol/files/language.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Connection } from './connection.ts';

/** Files stay open for a while after their use, since a server unloads a project that has none open. */
const KEPT_OPEN = 8;
export const MAX_DOCUMENT_CHARACTERS = 4_000_000;

export interface OpenDocument {
  readonly path: string;
  readonly uri: string;
  version: number;
  text: string;
}

interface Tracked extends OpenDocument {
  users: number;
  isStale: boolean;
}

export interface TextSource {
  root: string;
  languages: Record<string, string>;
  /** What the user sees: the unsaved text, or else the disk's. */
  read(path: string): Promise<string>;
  unsavedPaths(): string[];
  isInEditor(path: string): boolean;
}

/** The files that a server has been given the text of. Those with unsaved text always are. */
export class Documents {
  /** The least recently used first. */
  private readonly open = new Map<string, Tracked>();
  private readonly turn = new Mutex();
  private lastVersion = 0;

  constructor(
    private readonly connection: Connection,
    private readonly source: TextSource,
  ) {}

  uriOf(path: string): string {
    return pathToFileURL(join(this.source.root, path)).href;
  }

  get(path: string): OpenDocument | undefined {
    return this.open.get(path);
  }

  unsavedFingerprints(): Promise<string[]> {
    const describe = async (path: string): Promise<string> =>
      `${path} ${await this.source.read(path).then(fingerprintOf, () => '')}`;
    return Promise.all(this.source.unsavedPaths().map(describe));
  }

  /** Has the text of these files, or of all, read again before the next request. */
  markStale(matches: (path: string) => boolean = () => true): void {
    for (const document of this.open.values()) document.isStale ||= matches(document.path);
  }

  /** Runs `work` while the server has the current text of `path`, or the `text` given, and of every other open file. */
  async using<Value>(path: string, work: (document: OpenDocument) => Promise<Value>, text?: string): Promise<Value> {
    const { document, result } = await this.turn.runExclusive(async () => {
      await this.refresh(path);
      const known = this.open.get(path);
      const isCurrent = known?.isStale === false;
      if (known) known.isStale = false;
      const used = await (async () =>
        this.put(path, text ?? (isCurrent ? known.text : await this.source.read(path))))().catch((error: unknown) => {
        this.close(path);
        throw error;
      });
      used.isStale ||= text !== undefined;
      used.users++;
      this.open.delete(path);
      this.open.set(path, used);
      // Started within the turn, so that its first request is about exactly this text.
      return { document: used, result: work(used) };
    });
    try {
      return await result;
    } finally {
      document.users--;
      this.closeUnused();
    }
  }

  /** Resolves once the server has the current text of every open or unsaved file. */
  settle(): Promise<void> {
    return this.turn.runExclusive(() => this.refresh());
  }

  /** Runs `work` while the server has open a file that is not on disk. Its name keeps it out of any tsconfig. */
  async withScratch<Value>(text: string, work: (uri: string) => Promise<Value>): Promise<Value> {
    const version = ++this.lastVersion;
    const uri = this.uriOf(`.berth-check-${version}.ts`);
    this.connection.notify('textDocument/didOpen', { textDocument: { uri, version, text, languageId: 'typescript' } });
    try {
      return await work(uri);
    } finally {
      this.connection.notify('textDocument/didClose', { textDocument: { uri } });
    }
  }

  /** Sends the text again under a new version, which makes a server that only pushes diagnostics answer. */
  resend(document: OpenDocument): void {
    document.version = ++this.lastVersion;
    const { uri, version, text } = document;
    this.connection.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges: [{ text }] });
  }

  private async refresh(except?: string): Promise<void> {
    for (const path of new Set([...this.open.keys(), ...this.source.unsavedPaths()])) {
      const known = this.open.get(path);
      if (path === except || known?.isStale === false) continue;
      if (known) known.isStale = false;
      try {
        this.put(path, await this.source.read(path));
      } catch {
        this.close(path);
      }
    }
  }

  private put(path: string, text: string): Tracked {
    if (text.length > MAX_DOCUMENT_CHARACTERS) {
      throw new ToolError(
        'LIMIT_EXCEEDED',
        `${path} has more than ${MAX_DOCUMENT_CHARACTERS.toLocaleString('en')} characters, too many to analyse.`,
      );
    }
    const known = this.open.get(path);
    if (known) {
      if (known.text !== text) this.resend(Object.assign(known, { text }));
      return known;
    }
    const textDocument = { uri: this.uriOf(path), version: ++this.lastVersion, text };
    const languageId = this.source.languages[extname(path).toLowerCase()];
    this.connection.notify('textDocument/didOpen', { textDocument: { ...textDocument, languageId } });
    const document = { ...textDocument, path, users: 0, isStale: false };
    this.open.set(path, document);
    return document;
  }

  private close(path: string): void {
    if (this.open.delete(path))
      this.connection.notify('textDocument/didClose', { textDocument: { uri: this.uriOf(path) } });
  }

  private closeUnused(): void {
    const unsaved = new Set(this.source.unsavedPaths());
    const unused = [...this.open.values()].filter(
      ({ path, users }) => users === 0 && !unsaved.has(path) && !this.source.isInEditor(path),
    );
    for (const { path } of unused.slice(0, -KEPT_OPEN)) this.close(path);
  }
}
