import type { ReactNode } from 'react';
import type { Query } from '@/_client/index.ts';
import { ErrorState, Loading } from '@/_ui/index.ts';

/** A query's answer, or why there is none yet. */
export function QueryView<Content>(props: { query: Query<Content>; children(data: Content): ReactNode }): ReactNode {
  const { data, error, reload } = props.query;
  if (error) return <ErrorState message={error} onRetry={reload} />;
  return data === undefined ? <Loading /> : props.children(data);
}
