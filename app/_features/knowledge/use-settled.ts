import { useEffect, useState } from 'react';

const PAUSE_MS = 200;

/** A query once typing has paused, since each search may be a call to the embedding model. */
export function useSettled(query: string): string {
  const [settled, setSettled] = useState(query);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(query), query ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [query]);
  return settled;
}
