import type { ToolOutput } from '@api';
import type { Hit } from '@protocol/agents/knowledge.ts';
import { placeOf } from '@protocol/agents/knowledge-paths.ts';
import { baseName, parentOf } from '@protocol/files/paths.ts';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Query } from '@/_client/index.ts';
import { EmptyState, ErrorState, FileIcon, ListRow, Loading } from '@/_ui/index.ts';
import { openSource } from './open.ts';

const EXCERPT_LINES = 3;

/** A few lines, from the one that has most of the query's words. */
function excerptOf(text: string, query: string): string[] {
  const stems = (query.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu) ?? []).map((word) => word.slice(0, 5));
  const lines = text.split('\n').flatMap((line) => (/[\p{L}\p{N}]/u.test(line) ? line.trim() : []));
  const scores = lines.map((line) => stems.filter((stem) => line.toLowerCase().includes(stem)).length);
  const best = scores.indexOf(Math.max(...scores));
  return lines.slice(best, best + EXCERPT_LINES);
}

function Result({ hit, query }: { hit: Hit; query: string }): ReactNode {
  const { path, heading, text, startLine, endLine } = hit;
  const excerpt = excerptOf(text, query);
  // The row's button covers the nearest positioned box, which here takes in the excerpt.
  return (
    <li className="relative mx-1 shrink-0 rounded-md pb-1.5 hover:bg-hover" data-tip={path}>
      <ListRow
        icon={<FileIcon path={path} />}
        detail={parentOf(path)}
        trailing={placeOf(hit).replace(/^lines? /, '')}
        onClick={() => openSource(path, startLine, endLine)}
        className="static! mx-0! bg-transparent!"
      >
        {baseName(path)}
      </ListRow>
      <div className="pr-2 pl-7.5 text-muted">
        {heading && <p className="truncate font-medium text-sm">{heading}</p>}
        <p className="wrap-anywhere line-clamp-3 whitespace-pre-line font-mono text-xs">{excerpt.join('\n')}</p>
      </div>
    </li>
  );
}

export function Results({
  search,
  query,
}: {
  query: string;
  search: Query<ToolOutput<'knowledge_search'>>;
}): ReactNode {
  const { data, error, reload } = search;
  if (error) return <ErrorState title="The search failed" message={error} onRetry={reload} />;
  if (!data) return <Loading label="Searching…" />;
  if (data.hits.length === 0) {
    const description = data.indexing ? 'Indexing is under way, so there may be more soon.' : 'Try other words.';
    return <EmptyState icon={SearchX} title="Nothing found" description={description} />;
  }
  return (
    <ol aria-label="Passages" className="flex flex-col gap-0.5">
      {[...data.hits.entries()].map(([rank, hit]) => (
        <Result key={rank} hit={hit} query={query} />
      ))}
    </ol>
  );
}
