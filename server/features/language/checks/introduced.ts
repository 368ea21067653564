import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../../../protocol/files/language.ts';
import type { FileChange } from '../../../protocol/files/watcher.ts';
import type { DelegateWriteHook } from '../../editor/index.ts';
import type { Files } from '../../files/index.ts';
import { type Projects, pathWithin } from '../../project/index.ts';
import type { SourcesFor } from '../secrets.ts';
import { type Servers, Unavailable } from '../servers/servers.ts';
import type { Session } from '../servers/session.ts';
import { within } from '../waiting.ts';
import { handOver, serves } from './catch-up.ts';
import type { Checker } from './checker.ts';

/** How long an edit waits for diagnostics, before it is made and again after. */
const PATIENCE_MS = 10_000;
/** How many other files are checked for what the edit broke in them. */
const MAX_DEPENDENTS = 25;
const MAX_REPORTED = 20;

export function describeProblem({ path, line, column, severity, message, code }: Problem): string {
  return `${path}:${line}:${column} ${severity}: ${message}${code ? ` (${code})` : ''}`;
}

/** The errors in `after` beyond those in `before`. They are compared without their place, which an edit shifts. */
export function newErrors(before: readonly Problem[], after: readonly Problem[]): Problem[] {
  const keyOf = ({ path, message }: Problem): string => `${path}\0${message}`;
  const lines = new Map<string, number[]>();
  for (const old of before) lines.get(keyOf(old))?.push(old.line) ?? lines.set(keyOf(old), [old.line]);
  // Of two equal errors, the one that stands where an old one stood is the old one.
  const stayed = (problem: Problem): number => Number(lines.get(keyOf(problem))?.includes(problem.line) ?? false);
  return after
    .filter(({ severity }) => severity === 'error')
    .sort((a, b) => stayed(b) - stayed(a))
    .filter((problem) => lines.get(keyOf(problem))?.pop() === undefined);
}

/** Tells a delegate which errors its write brought, in the files that it wrote and in those that use them. */
export function introducedErrors(
  servers: Servers,
  checker: Checker,
  sourcesFor: SourcesFor,
  { projects, files }: { projects: Projects; files: Files },
): DelegateWriteHook {
  return async ({ projectId, paths, context }) => {
    const root = projects.get(projectId).path;
    const exists = (path: string): boolean => existsSync(join(root, path));

    const dependentsOf = async (session: Session, written: string[], signal: AbortSignal): Promise<string[]> => {
      const { tsserver, documents, connection } = session;
      if (connection.capabilities.diagnosticProvider?.interFileDependencies === false) return [];
      if (!tsserver) {
        // Other servers cannot be asked who imports a file, so all are checked where they are few.
        const all = (await files.list(projectId)).filter((path) => serves(session, path));
        return all.length <= MAX_DEPENDENTS ? all : all.filter((path) => documents.get(path));
      }
      const importers: string[] = [];
      for (const path of written.filter(exists))
        importers.push(...(await documents.using(path, ({ uri }) => tsserver.importersOf(uri, signal))));
      return importers.flatMap((file) => pathWithin(root, file) ?? []);
    };
    const checkAll = async (session: Session, checked: string[], signal: AbortSignal): Promise<Problem[]> => {
      const lists: Problem[][] = [];
      for (const path of checked.filter(exists)) lists.push(await checker.checkFile(projectId, session, path, signal));
      return lists.flat();
    };

    const definitions = new Set(paths.flatMap((path) => servers.catalogue.forPath(path) ?? []));
    const checks = [...definitions].map(async (definition): Promise<() => Promise<string[]>> => {
      const written = paths.filter((path) => servers.catalogue.forPath(path) === definition && context.mayRead(path));
      const existed = new Set(written.filter(exists));
      const using = <Value>(work: (session: Session, signal: AbortSignal) => Promise<Value>): Promise<Value> =>
        within(PATIENCE_MS, context.signal, (signal) =>
          servers.using(projectId, definition, signal, (session) => work(session, signal)),
        );
      const excuse = (error: unknown): string[] =>
        error instanceof Unavailable
          ? []
          : [`(Not known: ${definition.name} gave no answer in time. Call workspace_diagnostics.)`];
      try {
        const { checked, before, skipped } = await context.offTheClock(
          using(async (session, signal) => {
            session.documents.markStale();
            const others = new Set(
              (await dependentsOf(session, written, signal)).filter(
                (path) => serves(session, path) && context.mayRead(path),
              ),
            );
            const all = [...new Set([...written, ...[...others].slice(0, MAX_DEPENDENTS)])];
            const unchecked = [...others].filter((path) => !all.includes(path)).length;
            return { checked: all, before: await checkAll(session, all, signal), skipped: unchecked };
          }),
        );
        return () =>
          using(async (session, signal) => {
            const changes = written.map(
              (path): FileChange => ({
                path,
                type: !exists(path) ? 'deleted' : existed.has(path) ? 'changed' : 'created',
              }),
            );
            await handOver(session, changes, signal);
            const errors = newErrors(before, await checkAll(session, checked, signal));
            const left = errors.splice(MAX_REPORTED).length;
            const sources = sourcesFor(projectId, { mayRead: context.mayRead, signal });
            const lines = (await sources.screen(errors)).map(describeProblem);
            if (left > 0) lines.push(`and ${left} more`);
            if (skipped > 0)
              lines.push(`(Not known for ${skipped} other files that use it. Call workspace_diagnostics.)`);
            return lines;
          }).catch(excuse);
      } catch (error) {
        return async () => excuse(error);
      }
    });
    const afters = await Promise.all(checks);
    return async () => (await Promise.all(afters.map((after) => after()))).flat();
  };
}
