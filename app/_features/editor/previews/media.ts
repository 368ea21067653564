import { useEffect, useState } from 'react';
import { useChannel, useConnection, useQuery } from '@/_client/index.ts';

const RENEW_MS = 50 * 60 * 1000;

/** Gives the address of a project's image or PDF, which changes whenever the file does. Undefined while loading. */
export function useMediaUrl(projectId: string): {
  urlOf: ((path: string) => string) | undefined;
  error: string | undefined;
  reload(): void;
} {
  const { data, error, reload } = useQuery('editor_share_media', { projectId });
  const [changes, setChanges] = useState<Record<string, number>>({});
  useChannel('mediaChanges', projectId, (update) => {
    if (update.type === 'events')
      setChanges((known) => ({ ...known, ...Object.fromEntries(update.events.map((path) => [path, Date.now()])) }));
  });
  // An address lasts an hour, and no longer than the server's run.
  useEffect(() => {
    const timer = setInterval(reload, RENEW_MS);
    const stop = useConnection.subscribe(({ epoch }, before) => epoch !== before.epoch && reload());
    return () => {
      clearInterval(timer);
      stop();
    };
  }, [reload]);
  const urlOf =
    data && ((path: string) => `${data.url}${path.split('/').map(encodeURIComponent).join('/')}?${changes[path] ?? 0}`);
  return { urlOf, error, reload };
}
