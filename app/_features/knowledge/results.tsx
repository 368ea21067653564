import type { ToolOutput } from '@api';
import type { Hit } from '@protocol/knowledge.ts';
import { placeOf } from '@protocol/knowledge-paths.ts';
import { baseName, parentOf } from '@protocol/paths.ts';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Query } from '@/_client/index.ts';
import { EmptyState, ErrorState, FileIcon, ListRow, Loading } from '@/_ui/index.ts';
import { openSource } from './open.ts';

const EXCERPT_LINES = 3;

function Result({ hit }: { hit: Hit }): ReactNode {
  const { path, heading, text, startLine, endLine } = hit;
  const excerpt = text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .slice(0, EXCERPT_LINES);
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

export function Results({ search }: { search: Query<ToolOutput<'knowledge_search'>> }): ReactNode {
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
        <Result key={rank} hit={hit} />
      ))}
    </ol>
  );
}
