import type { ToolInput, ToolName, ToolOutput } from '@api';
import { messageOf } from '@protocol/result.ts';
import { useCallback, useEffect, useState } from 'react';
import { call } from './call.ts';

export interface Query<Content> {
  /** The last answer, kept while a newer one loads. */
  data: Content | undefined;
  error: string | undefined;
  isLoading: boolean;
  reload(): void;
}

/** Calls a read-only tool whenever its arguments change, cancelling the call before. `null` calls nothing. */
export function useQuery<Name extends ToolName>(name: Name, args: ToolInput<Name> | null): Query<ToolOutput<Name>> {
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<{ key: string; data?: ToolOutput<Name>; error?: string }>();
  const json = args && JSON.stringify(args);
  const key = `${name} ${round} ${json}`;
  useEffect(() => {
    if (json === null) return;
    const controller = new AbortController();
    call(name, JSON.parse(json), { signal: controller.signal }).then(
      (data) => setAnswer({ key, data }),
      (error: unknown) => controller.signal.aborted || setAnswer({ key, error: messageOf(error) }),
    );
    return () => controller.abort();
  }, [name, json, key]);
  const reload = useCallback(() => setRound((count) => count + 1), []);
  return { data: answer?.data, error: answer?.error, isLoading: json !== null && answer?.key !== key, reload };
}
