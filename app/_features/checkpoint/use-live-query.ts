import type { ToolInput, ToolName, ToolOutput } from '@api';
import { useEffect, useState } from 'react';
import { type Query, useChannel, useQuery } from '@/_client/index.ts';

/** A query that is asked again after the project's files or its repository change, once it is on screen. */
export function useLiveQuery<Name extends ToolName>(
  name: Name,
  args: ToolInput<Name> | null,
  { projectId, isVisible }: { projectId: string; isVisible: boolean },
): Query<ToolOutput<Name>> {
  const query = useQuery(name, args);
  const [isStale, setStale] = useState(false);
  useChannel('gitRefreshes', projectId, ({ type }) => type === 'events' && setStale(true));
  const { isLoading, reload } = query;
  useEffect(() => {
    if (!isStale || !isVisible || isLoading) return;
    setStale(false);
    reload();
  }, [isStale, isVisible, isLoading, reload]);
  return query;
}
