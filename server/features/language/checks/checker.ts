import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type { Diagnostic } from 'vscode-languageserver-protocol';
import { Collection, Emitter, type ToolContext } from '../../../core/index.ts';
import { type FileProblems, type Problem, SEVERITIES, spanOf } from '../../../protocol/files/language.ts';
import { isUnder } from '../../../protocol/files/paths.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import type { Files } from '../../files/index.ts';
import type { Projects } from '../../project/index.ts';
import type { ServerDefinition } from '../servers/catalogue.ts';
import type { Servers } from '../servers/servers.ts';
import type { Session } from '../servers/session.ts';
import { abortable, within } from '../waiting.ts';
import { catchUp } from './catch-up.ts';
import { byProgram } from './programs.ts';
import { type Answers, UnfinishedChecks } from './unfinished.ts';

/** Source files that a check of the whole project must own up to having skipped, unless a server is set up for them. */
const OTHER_SOURCE = /\.(svelte|astro|rb|php|java|kt|swift|cs|c|cc|cpp|lua|exs?|dart|zig)$/i;
const MAX_SHOWN_PER_FILE = 1000;
const MAX_REASONS = 10;
const PROGRESS_MS = 200;

export interface Report {
  problems: Problem[];
  checked: number;
  /** Why some files were not checked. */
  reasons: string[];
}

function problemOf(path: string, { range, severity = 1, message, source, code, tags }: Diagnostic): Problem {
  const text = typeof message === 'string' ? message : (message as { value: string }).value;
  return {
    path,
    ...spanOf(range),
    severity: SEVERITIES[severity - 1] ?? 'error',
    message: text,
    source,
    code: code?.toString(),
    tags,
  };
}

/** Asks the servers for diagnostics, and keeps the last answer about each file for the Problems pane. */
export class Checker {
  readonly known = new Collection<FileProblems>({ scopeOf: ({ projectId }) => projectId });
  /** Fires with a project's id when a problem is found in it. */
  readonly recorded = new Emitter<string>();
  private readonly unfinished = new UnfinishedChecks();

  constructor(
    private readonly servers: Servers,
    private readonly projects: Projects,
    private readonly files: Files,
  ) {}

  async checkFile(
    projectId: string,
    session: Session,
    path: string,
    signal: AbortSignal,
    program?: string,
  ): Promise<Problem[]> {
    try {
      const diagnostics = await abortable(
        session.diagnose(path, signal, this.servers.isInEditor(projectId, path), program),
        signal,
      );
      const problems = diagnostics
        .map((each) => problemOf(path, each))
        .sort((a, b) => a.line - b.line || a.column - b.column);
      this.record(projectId, path, problems);
      return problems;
    } catch (error) {
      if (!signal.aborted && !session.connection.ended.aborted) this.record(projectId, path, []);
      throw error;
    }
  }

  record(projectId: string, path: string, problems: Problem[]): void {
    const id = `${projectId}/${path}`;
    if (problems.length === 0) this.known.delete(id);
    else this.known.set(id, { projectId, path, problems: problems.slice(0, MAX_SHOWN_PER_FILE) });
    if (problems.length > 0) this.recorded.emit(projectId);
  }

  /** Runs `work` with a server that knows the disk as it is now. */
  async usingCurrent<Value>(
    projectId: string,
    definition: ServerDefinition,
    signal: AbortSignal,
    work: (session: Session) => Promise<Value>,
    listed?: readonly string[],
  ): Promise<Value> {
    const paths = listed ?? (await this.files.list(projectId, { fresh: true }));
    return this.servers.using(projectId, definition, signal, async (session) => {
      await catchUp(session, this.projects.get(projectId).path, paths, signal);
      return work(session);
    });
  }

  /** Checks a file, or all under a folder. What could not be checked within `waitMs` is accounted for in `reasons`. */
  async check(projectId: string, given: string, waitMs: number, context: ToolContext): Promise<Report> {
    const { absolute, path: scope } = await this.projects.resolve(projectId, given);
    const stats = await stat(absolute).catch(() => undefined);
    if (!stats) throw new ToolError('NOT_FOUND', `${given} does not exist. Check the path.`);
    const listed = await this.files.list(projectId, { fresh: true });
    const paths = stats.isDirectory()
      ? listed.filter((path) => isUnder(path, scope) && context.mayRead(path))
      : [scope];
    const report: Report = { problems: [], checked: 0, reasons: [] };
    const groups = new Map<ServerDefinition, string[]>();
    const unserved = new Set<string>();
    for (const path of paths) {
      const definition = this.servers.catalogue.forPath(path);
      if (definition) groups.get(definition)?.push(path) ?? groups.set(definition, [path]);
      else if (!stats.isDirectory() || OTHER_SOURCE.test(path)) unserved.add(extname(path) || path);
    }
    if (unserved.size > 0) report.reasons.push(`No language server handles ${[...unserved].join(', ')} files.`);
    if (paths.length === 0 && scope !== '') report.reasons.push(`${given} is empty or ignored. Name a file in it.`);

    const total = [...groups.values()].reduce((sum, group) => sum + group.length, 0);
    const progress = setInterval(() => context.progress({ done: report.checked, total }), PROGRESS_MS);
    await within(waitMs, context.signal, (signal) =>
      Promise.all(
        [...groups].map(([definition, group]) => this.checkGroup(projectId, definition, group, listed, report, signal)),
      ),
    );
    clearInterval(progress);
    const left = report.reasons.splice(MAX_REASONS).length;
    if (left > 0) report.reasons.push(`${left} more files could not be checked.`);
    return report;
  }

  private async checkGroup(
    projectId: string,
    definition: ServerDefinition,
    paths: string[],
    listed: readonly string[],
    report: Report,
    signal: AbortSignal,
  ): Promise<void> {
    const root = this.projects.get(projectId).path;
    const left = new Set(paths);
    const count = (path: string, problems: Problem[]): void => {
      for (const problem of problems) report.problems.push(problem);
      report.checked++;
      left.delete(path);
    };
    const checkEach = async (session: Session, batch: string[], answers: Answers, program?: string): Promise<void> => {
      for (const path of batch) {
        try {
          const problems = await this.checkFile(projectId, session, path, signal, program);
          // The compiler read it as UTF-8. Once opened, it has the text that the user sees.
          if (program && problems.length > 0 && !isUtf8(await readFile(join(root, path)))) continue;
          answers.problems.set(path, problems);
          count(path, problems);
        } catch (error) {
          if (signal.aborted || session.connection.ended.aborted) throw error;
          if (program) continue;
          report.reasons.push(`${path} was not checked: ${messageOf(error)}`);
          left.delete(path);
        }
      }
    };
    const checkRest = async (session: Session): Promise<void> => {
      const answers = await this.unfinished.take(session, root);
      // An ignored file can change unnoticed, and is checked only by name.
      if (paths.length > 1) for (const [path, problems] of answers.problems) if (left.has(path)) count(path, problems);
      try {
        if (paths.length > 1)
          await byProgram(session, root, [...left], signal, (held, program) =>
            checkEach(session, held, answers, program),
          );
        await checkEach(session, [...left], answers);
      } finally {
        if (left.size > 0) this.unfinished.keep(session, answers);
      }
    };
    await this.usingCurrent(projectId, definition, signal, checkRest, listed).catch((error: unknown) => {
      const cause = signal.aborted ? 'Time ran out: ask again to carry on, or name a path.' : messageOf(error);
      report.reasons.unshift(
        `${definition.name} checked ${paths.length - left.size} of ${paths.length} files. ${cause}`,
      );
    });
  }
}
