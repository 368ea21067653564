import { stat } from 'node:fs/promises';
import { isUnder } from '../../../protocol/paths.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Editor } from '../../editor/index.ts';
import type { Projects } from '../../project/index.ts';
import type { Watcher } from '../../watcher/index.ts';
import { explained } from '../disk.ts';
import type { Ripgrep } from '../ripgrep.ts';
import { type Hit, hitsOf, parseMatchRecord } from './hits.ts';
import { expandGlobs, legacyExpressions, type Pattern, patternArguments } from './pattern.ts';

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

/** Finds text with ripgrep. Unsaved text and files in legacy encodings are piped through it, so one dialect serves all. */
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
    const piped = new Set([...unsaved].filter((path) => scope.holds(path) && accepts(path)));
    let hits: Hit[] = [];
    const take = (found: Hit[]): boolean => {
      for (const hit of found) hits.push(hit);
      onHits?.(found);
      return hits.length <= limit;
    };

    const legacy = (await legacyExpressions(request)).map((expression) => `--regexp=${expression}`);
    let isWhole = await this.ripgrep.run(projectId, {
      args: [...pattern, ...legacy, ...scope.args],
      signal,
      onRecord: (line) => {
        const record = parseMatchRecord(line);
        const path = record?.path.text;
        if (!record || !path || piped.has(path) || !accepts(path) || !scope.keeps(path)) return true;
        // The bytes of a legacy spelling can be some other text in UTF-8.
        const isDoubtful = legacy.length > 0 && record.submatches.some(({ match }) => isOtherText(match.text, request));
        if (record.lines.text !== undefined && !isDoubtful) return take(hitsOf(path, record, limit + 1 - hits.length));
        return piped.add(path).size <= limit;
      },
    });

    hits = hits.filter(({ path }) => !piped.has(path));
    const drafts = new Map<string, string>();
    for (const path of piped) {
      if (hits.length > limit) break;
      const input = await this.textOf(projectId, path, unsaved.has(path));
      if (input === undefined) continue;
      if (unsaved.has(path)) drafts.set(path, input);
      const onRecord = (line: string): boolean => {
        const record = parseMatchRecord(line);
        return !record || take(hitsOf(path, record, limit + 1 - hits.length));
      };
      isWhole = (await this.ripgrep.run(projectId, { args: [...pattern, '-'], input, signal, onRecord })) && isWhole;
    }
    hits = hits.slice(0, limit).sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
    return { hits, truncated: !isWhole, drafts };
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

function isOtherText(matched: string | undefined, { query }: Pattern): boolean {
  return matched !== undefined && matched.toLowerCase() !== query.toLowerCase();
}
