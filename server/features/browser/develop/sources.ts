import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Protocol } from 'puppeteer-core';
import type { SourcePlace, StackFrame } from '../../../protocol/browser/browser.ts';
import type { Processes } from '../../process/index.ts';
import type { Projects } from '../../project/index.ts';
import { loadResource } from '../requests/resource.ts';
import { originOf } from '../tabs/address.ts';
import { type FrameSession, ignore, type LivePage } from '../tabs/live-page.ts';

const MAX_MAP_BYTES = 64 * 1024 * 1024;

type Position = Omit<StackFrame, 'name'>;

/** The paths that a bundler's name for a file may stand for, the longest first. */
export function candidatePaths(source: string): string[] {
  const bare = source.replace(/[?#].*$/, '').replace(/^[a-z][\w+.-]*:\/\/[^/]*/i, '');
  let path = bare;
  try {
    path = decodeURIComponent(bare);
  } catch {
    // A lone `%` is then part of the name.
  }
  const segments = path.split(/[\\/]/).filter((each) => each !== '' && each !== '.' && each !== '..');
  if (segments.length === 0 || path.endsWith('/')) segments.push('index.html');
  const suffixes = segments.map((_, index) => segments.slice(index).join('/'));
  // A library's `index.js` must not be taken for the project's own.
  const library = segments.indexOf('node_modules');
  return library < 0 ? suffixes.flatMap((each) => [each, `public/${each}`]) : suffixes.slice(0, library + 1);
}

/** The script as the page has it, which may be newer or older than what its address serves now. */
async function findScript(
  { cdp }: FrameSession,
  url: string,
): Promise<Protocol.Debugger.ScriptParsedEvent | undefined> {
  let found: Protocol.Debugger.ScriptParsedEvent | undefined;
  const consider = (script: Protocol.Debugger.ScriptParsedEvent): void => {
    if (script.url === url) found = script;
  };
  cdp.on('Debugger.scriptParsed', consider);
  // Enabling it lists every script. Sent together, the two leave no time for a `debugger` statement to pause.
  await Promise.allSettled([cdp.send('Debugger.enable'), cdp.send('Debugger.disable')]);
  cdp.off('Debugger.scriptParsed', consider);
  return found;
}

async function readMap(session: FrameSession, url: string): Promise<string | undefined> {
  if (url.startsWith('data:')) return (await fetch(url)).text();
  return (await loadResource(session, url, MAX_MAP_BYTES))?.bytes.toString();
}

/** Finds the line of a project's file that a line in a page came from. */
export class Sources {
  constructor(
    private readonly projects: Projects,
    private readonly processes: Processes,
  ) {}

  async locate(page: LivePage, projectId: string, position: Position): Promise<SourcePlace | null> {
    const original = await this.unmap(page, position).catch(ignore);
    const served = this.processes.folderServedAt(projectId, originOf(position.url) ?? '');
    return this.inProject(projectId, original ?? position, served);
  }

  /** `served` is the folder that the server's addresses start from, as in a monorepo's package. */
  async inProject(projectId: string, { url, line, column }: Position, served?: string): Promise<SourcePlace | null> {
    for (const candidate of candidatePaths(url).flatMap((each) => (served ? [join(served, each), each] : each))) {
      const file = await this.projects.resolve(projectId, candidate).catch(ignore);
      if (file && (await stat(file.absolute).catch(ignore))?.isFile()) return { path: file.path, line, column };
    }
    return null;
  }

  /** For a framework that names only the file: the line there that opens this tag and holds the most of these words. */
  async refine(projectId: string, place: SourcePlace, tag: string, words: string[]): Promise<SourcePlace> {
    const lines = (await readFile((await this.projects.resolve(projectId, place.path)).absolute, 'utf8')).split('\n');
    let best = { ...place, score: -1 };
    for (const [index, text] of lines.entries()) {
      const start = text.indexOf(`<${tag}`);
      if (start < 0 || /[\w-]/.test(text[start + tag.length + 1] ?? '')) continue;
      const following =
        lines
          .slice(index, index + 8)
          .join(' ')
          .slice(start + 1)
          .split('<')[0] ?? '';
      const score = words.filter((word) => following.includes(word)).length;
      if (score > best.score) best = { path: place.path, line: index + 1, column: start + 1, score };
    }
    return { path: best.path, line: best.line, column: best.column };
  }

  private async unmap(page: LivePage, { url, line, column }: Position): Promise<Position | undefined> {
    for (const session of page.sessions()) {
      const named = (await findScript(session, url))?.sourceMapURL;
      const mapUrl = named && URL.parse(named, url)?.href;
      const text = mapUrl && (await readMap(session, mapUrl));
      if (!mapUrl || !text) continue;
      const { AnyMap, originalPositionFor } = await import('@jridgewell/trace-mapping');
      const map = new AnyMap(text, mapUrl.startsWith('data:') ? url.replace(/[?#].*$/, '') : mapUrl);
      const found = originalPositionFor(map, { line, column: column - 1 });
      if (found.source !== null) return { url: found.source, line: found.line, column: found.column + 1 };
    }
    return undefined;
  }
}
