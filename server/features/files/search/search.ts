import { mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { isUnder } from '../../../protocol/files/paths.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Editor } from '../../editor/index.ts';
import type { Projects } from '../../project/index.ts';
import type { Watcher } from '../../watcher/index.ts';
import { explained } from '../disk.ts';
import type { Ripgrep } from '../ripgrep.ts';
import { type Hit, hitsOf, type MatchRecord, parseMatchRecord } from './hits.ts';
import { expandGlobs, NOT_UTF8, type Pattern, patternArguments, reachesPastAscii } from './pattern.ts';

export interface SearchRequest extends Pattern {
  projectId: string;
  path?: string | undefined;
  include?: string[] | undefined;
  exclude?: string[] | undefined;
  includeIgnored?: boolean | undefined;
  unsaved?: boolean | undefined;
}

export interface SearchControl {
  limit: number;
  /** A file that is refused leaves no trace in the result, not even in `truncated`. */
  accepts(path: string): boolean;
  signal?: AbortSignal | undefined;
  onHits?: ((hits: Hit[]) => void) | undefined;
}

export interface Found {
  /** By path, then by position. */
  hits: Hit[];
  truncated: boolean;
  /** The unsaved text that was searched in place of the disk's, by path. */
  drafts: Map<string, string>;
}

interface Copies {
  pattern: string[];
  read(path: string): Promise<string | undefined>;
  /** Returns false to stop early. */
  take(path: string, record: MatchRecord): boolean;
  signal: AbortSignal | undefined;
}

/** Finds text with ripgrep. Unsaved text and legacy encodings reach it as UTF-8 copies, so one dialect serves all. */
export class Search {
  constructor(
    private readonly ripgrep: Ripgrep,
    private readonly services: { projects: Projects; watcher: Watcher; editor: Editor },
  ) {}

  async find(request: SearchRequest, { limit, accepts, signal, onHits }: SearchControl): Promise<Found> {
    const { projectId } = request;
    const { editor } = this.services;
    const scope = await this.scopeOf(request);
    const pattern = patternArguments(request);
    const unsaved = new Set(request.unsaved ? editor.draftPaths(projectId) : []);
    const copied = new Set([...unsaved].filter((path) => scope.holds(path) && accepts(path)));
    const isWanted = (path: string): boolean => accepts(path) && scope.keeps(path);
    let hits: Hit[] = [];
    const take = (path: string, record: MatchRecord): boolean => {
      const found = hitsOf(path, record, limit + 1 - hits.length);
      for (const hit of found) hits.push(hit);
      onHits?.(found);
      return hits.length <= limit;
    };

    const [isWalked, legacy] = await Promise.all([
      this.ripgrep.run(projectId, {
        args: [...pattern, ...scope.args],
        signal,
        onRecord: (line) => {
          const record = parseMatchRecord(line);
          const path = record?.path.text;
          if (!record || !path || copied.has(path) || !isWanted(path)) return true;
          return record.lines.text === undefined ? copied.add(path).size <= limit + unsaved.size : take(path, record);
        },
      }),
      reachesPastAscii(request) ? this.legacyFiles(projectId, scope.args, signal) : [],
    ]);
    if (isWalked) for (const path of legacy.filter(isWanted)) copied.add(path);

    const inBytes = hits.filter(({ path }) => copied.has(path));
    hits = hits.filter(({ path }) => !copied.has(path));
    const drafts = new Map<string, string>();
    const read = async (path: string): Promise<string | undefined> => {
      const text = await this.textOf(projectId, path, unsaved.has(path));
      if (text !== undefined && unsaved.has(path)) drafts.set(path, text);
      return text;
    };
    const isCopied = await this.searchCopies(projectId, [...copied], { pattern, read, take, signal });
    // In a file that is partly UTF-8, only the search of its bytes finds what that part says.
    const answered = new Set(hits.map(({ path }) => path));
    hits = hits.concat(inBytes.filter(({ path }) => !answered.has(path)));
    const truncated = !isWalked || !isCopied || hits.length > limit;
    hits = hits.slice(0, limit).sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
    return { hits, truncated, drafts };
  }

  private async legacyFiles(projectId: string, scope: string[], signal: AbortSignal | undefined): Promise<string[]> {
    const paths: string[] = [];
    const args = ['--files-with-matches', '--null', `--regexp=${NOT_UTF8}`, ...scope];
    await this.ripgrep.run(projectId, { args, separator: '\0', signal, onRecord: (path) => paths.push(path) > 0 });
    return paths;
  }

  /** One run for all of them, in a private folder. Resolves to whether every match was taken. */
  private async searchCopies(
    projectId: string,
    paths: string[],
    { pattern, read, take, signal }: Copies,
  ): Promise<boolean> {
    if (paths.length === 0) return true;
    const folder = await mkdtemp(join(tmpdir(), 'berth-search-'));
    try {
      for (const [index, path] of paths.entries()) {
        signal?.throwIfAborted();
        await writeFile(join(folder, String(index)), (await read(path)) ?? '');
      }
      const onRecord = (line: string): boolean => {
        const record = parseMatchRecord(line);
        const path = record && paths[Number(basename(record.path.text ?? ''))];
        return !record || !path || take(path, record);
      };
      return await this.ripgrep.run(projectId, { args: [...pattern, '--no-ignore', '--', folder], signal, onRecord });
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Undefined for a file that turns out to be binary, too large or gone. */
  private async textOf(projectId: string, path: string, isUnsaved: boolean): Promise<string | undefined> {
    const { editor } = this.services;
    try {
      return isUnsaved ? await editor.currentText(projectId, path) : (await editor.read(projectId, path)).text;
    } catch (error) {
      if (error instanceof ToolError) return undefined;
      throw error;
    }
  }

  /** `keeps` judges a file that ripgrep walked, `holds` any other. */
  private async scopeOf(
    request: SearchRequest,
  ): Promise<{ args: string[]; keeps(path: string): boolean; holds(path: string): boolean }> {
    const { projectId, path: given = '.' } = request;
    const { absolute, path: start } = await this.services.projects.resolve(projectId, given);
    const stats = await explained(given, stat(absolute));
    if (!stats.isDirectory() && !stats.isFile()) throw new ToolError('VALIDATION_ERROR', `${given} is no plain file.`);
    const rules = this.services.watcher.ignoreRules(projectId);
    const includeIgnored =
      request.includeIgnored || (stats.isDirectory() ? rules.ignoresFolder(start) : rules.ignoresFile(start));
    const [include, exclude] = [expandGlobs(request.include), expandGlobs(request.exclude)];
    const { default: picomatch } = await import('picomatch');
    const matches = (path: string, globs: string[]): boolean => picomatch.isMatch(path, globs, { dot: true });
    const isShown = (path: string): boolean => includeIgnored || !rules.ignoresFile(path);
    return {
      args: [
        ...include.map((glob) => `--glob=/${glob}`),
        ...exclude.map((glob) => `--glob=!/${glob}`),
        ...this.ripgrep.walkArguments(projectId, includeIgnored),
        ...(start === '' ? [] : ['--', start]),
      ],
      // To ripgrep, a glob that includes a file outweighs the rule that ignores it.
      keeps: (path) => include.length === 0 || isShown(path),
      holds: (path) =>
        isUnder(path, start) &&
        isShown(path) &&
        !matches(path, exclude) &&
        (include.length === 0 || matches(path, include)),
    };
  }
}
