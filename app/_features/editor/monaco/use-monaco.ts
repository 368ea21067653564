import { messageOf } from '@protocol/result.ts';
import { useEffect, useState } from 'react';
import { loadMonaco, type Monaco, monacoIfLoaded } from './api.ts';

/** Monaco once it has loaded. A failure to load is thrown to the nearest boundary. */
export function useMonaco(): Monaco | undefined {
  const [loaded, setLoaded] = useState<{ monaco?: Monaco; failure?: string }>({ monaco: monacoIfLoaded() });
  useEffect(() => {
    loadMonaco().then(
      (monaco) => setLoaded((known) => (known.monaco ? known : { monaco })),
      (error: unknown) => setLoaded({ failure: messageOf(error) }),
    );
  }, []);
  if (loaded.failure) throw new Error(`The editor could not be loaded. ${loaded.failure}`);
  return loaded.monaco;
}
