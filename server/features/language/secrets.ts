import { resolve } from 'node:path';
import { isSecretPath } from '../../core/index.ts';
import type { Problem } from '../../protocol/files/language.ts';
import type { Files } from '../files/index.ts';
import { type Projects, pathWithin } from '../project/index.ts';
import type { Servers } from './servers/servers.ts';
import type { Session } from './servers/session.ts';

export interface Reader {
  mayRead(path: string): boolean;
  signal: AbortSignal;
}

export function withheldFor(secret: string): string {
  return `The text is withheld, since it may quote the secret file ${secret}. A grant to read that file shows it.`;
}

/**
 * A language server reads whatever a file imports, and its messages and types quote what it read. For one call of one
 * reader, this finds the secret file, if any, that an answer about a file may draw on.
 */
export class SecretSources {
  private readonly known = new Map<string, Promise<unknown>>();

  constructor(
    private readonly servers: Servers,
    private readonly services: { projects: Projects; files: Files },
    private readonly projectId: string,
    private readonly reader: Reader,
  ) {}

  async behind(path: string): Promise<string | undefined> {
    return this.once(`file ${path}`, async () => {
      const [own] = await this.secretsAmong([path]);
      const definition = this.servers.catalogue.forPath(path);
      // The server for JSON, CSS and HTML reads no other file.
      if (own || !definition || definition.id === 'web') return own?.secret;
      return this.servers.using(this.projectId, definition, this.reader.signal, (session) =>
        session.tsserver ? this.inProgram(session, path) : this.amongServed(session),
      );
    });
  }

  /** The problems, each with its place and code, but with its message only if that is safe to show. */
  async screen<Shown extends Pick<Problem, 'path' | 'message'>>(problems: Shown[]): Promise<Shown[]> {
    const screened: Shown[] = [];
    for (const problem of problems) {
      const secret = await this.behind(problem.path);
      screened.push(secret ? { ...problem, message: withheldFor(secret) } : problem);
    }
    return screened;
  }

  /** Code can declare globals, which reach its whole program. JSON reaches only those who import it, however indirectly. */
  private inProgram({ tsserver, documents }: Session, path: string): Promise<string | undefined> {
    const { signal } = this.reader;
    const root = this.services.projects.get(this.projectId).path;
    return documents.using(path, async ({ uri }) => {
      if (!tsserver) return undefined;
      const program = (await tsserver.configurationOf(uri, signal)) ?? uri;
      const secrets = await this.once(`program ${program}`, async () =>
        this.secretsAmong((await tsserver.filesWith(uri, signal)).map((file) => pathWithin(root, file) ?? file)),
      );
      for (const { file, secret } of secrets) {
        if (!file.endsWith('.json')) return secret;
        const users = await this.once(`users ${program} ${file}`, async () => {
          const found = new Set([resolve(root, file)]);
          for (const each of found)
            for (const user of await tsserver.importersOf(each, signal)) found.add(resolve(user));
          return found;
        });
        if (users.has(resolve(root, path))) return secret;
      }
      return undefined;
    });
  }

  /** Other servers do not say what a file imports, so any secret file in their language counts. */
  private amongServed({ definition }: Session): Promise<string | undefined> {
    return this.once(`server ${definition.id}`, async () => {
      const listed = await this.services.files.list(this.projectId);
      const served = listed.filter((path) => this.servers.catalogue.forPath(path) === definition);
      return (await this.secretsAmong(served))[0]?.secret;
    });
  }

  /** A link may give a secret file a harmless name. */
  private async secretsAmong(files: readonly string[]): Promise<{ file: string; secret: string }[]> {
    const { projects } = this.services;
    const found = await Promise.all(
      files
        .filter((file) => !file.includes('node_modules/'))
        .map(async (file) => {
          const secret = (await projects.resolve(this.projectId, file).catch(() => undefined))?.path ?? file;
          return isSecretPath(secret) && !this.reader.mayRead(secret) ? [{ file, secret }] : [];
        }),
    );
    return found.flat();
  }

  private once<Value>(key: string, find: () => Promise<Value>): Promise<Value> {
    if (!this.known.has(key)) this.known.set(key, find());
    return this.known.get(key) as Promise<Value>;
  }
}

export type SourcesFor = (projectId: string, reader: Reader) => SecretSources;
