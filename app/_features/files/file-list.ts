import { QUICK_OPEN_FILES } from '@protocol/files/files.ts';
import { type FoundFile, findFiles, withNamed } from '@protocol/files/find-files.ts';
import { baseName } from '@protocol/files/paths.ts';
import { call } from '@/_client/index.ts';

interface Copy {
  projectId: string;
  version: string;
  paths: string[];
  last?: { query: string; found: FoundFile[] };
}

/** This window's copy of its project's list of files, which it ranks without a round trip. */
let copy: Copy | undefined;
let isFetching = false;

async function fetchCopy(projectId: string, url: string): Promise<void> {
  if (isFetching) return;
  isFetching = true;
  try {
    const response = await fetch(url);
    if (!response.ok) return;
    const paths = (await response.text()).split('\0');
    const version = paths.shift() ?? '';
    // The first query of a list pays for sorting it out and for compiling the ranking, so that is not left to the user's.
    findFiles(paths, baseName(paths[0] ?? '').slice(0, 3), 1);
    copy = { projectId, version, paths };
  } catch {
    // The server goes on answering, and offers the list again.
  } finally {
    isFetching = false;
  }
}

const copyOf = (projectId: string): Copy | undefined => (copy?.projectId === projectId ? copy : undefined);

function rank(held: Copy, query: string): FoundFile[] {
  if (held.last?.query !== query) held.last = { query, found: findFiles(held.paths, query, QUICK_OPEN_FILES) };
  return held.last.found;
}

/** The matches in the copy, which may be out of date. Undefined without a copy. */
export function findAtOnce(projectId: string, query: string): FoundFile[] | undefined {
  const held = copyOf(projectId);
  return held && rank(held, query);
}

/** The matches among the files that there are now. Without a query, it only brings the copy up to date. */
export async function find(projectId: string, query?: string, signal?: AbortSignal): Promise<FoundFile[]> {
  const held = copyOf(projectId);
  const { named, files, listUrl } = await call(
    'workspace_quick_open',
    { projectId, query, listVersion: held?.version },
    { signal },
  );
  if (listUrl) void fetchCopy(projectId, listUrl);
  else if (files) copy = undefined;
  return files ?? (held && query !== undefined ? withNamed(rank(held, query), named, QUICK_OPEN_FILES) : []);
}
