import type { ReactNode } from 'react';
import { useConnection } from '@/_client/index.ts';
import { Banner, CopyButton, Logo } from '@/_ui/index.ts';

export function SignIn(): ReactNode {
  const { reason } = useConnection();
  return (
    <main className="flex flex-1 flex-col items-center justify-center-safe overflow-auto p-6">
      <div className="w-full max-w-100 overflow-hidden rounded-xl border bg-surface shadow-xs">
        {reason && <Banner tone="warning">{reason}</Banner>}
        <div className="p-8">
          <Logo className="size-9" />
          <h1 className="mt-5 font-semibold text-xl">Sign in to Berth</h1>
          <p className="mt-1.5 text-muted">
            Run this on the machine where Berth is running, then open the link it prints.
          </p>
          <div className="mt-5 flex h-10 items-center gap-2 rounded-lg border bg-inset pr-2 pl-3 font-mono">
            <span aria-hidden className="select-none text-faint">
              $
            </span>
            <code className="flex-1">berth url</code>
            <CopyButton text="berth url" label="Copy the command" />
          </div>
          <p className="mt-5 text-faint text-sm leading-5">
            Each link works once, and this browser then stays signed in. If the link’s address is not{' '}
            <span className="text-muted">{location.host}</span>, as behind a tunnel, add its part from the # onward to
            this page’s address.
          </p>
        </div>
      </div>
    </main>
  );
}
