import { type ReactNode, useState } from 'react';
import { useConnection } from '@/_client/index.ts';
import { Banner, Button, CopyLine, Input, Logo } from '@/_ui/index.ts';

/** For a window with no address bar, and for a link whose address a tunnel has changed. Only its fragment is used. */
function LinkForm(): ReactNode {
  const [link, setLink] = useState('');
  const fragment = /#(\S*code=\S+)/.exec(link)?.[1];
  return (
    <form
      className="flex gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (fragment) location.hash = fragment;
      }}
    >
      <Input
        aria-label="Sign-in link"
        placeholder="http://127.0.0.1:…/#code=…"
        value={link}
        isInvalid={link !== '' && !fragment}
        onChange={(event) => setLink(event.target.value)}
        className="h-8! flex-1"
      />
      <Button type="submit" variant="primary" disabled={!fragment} className="h-8!">
        Sign in
      </Button>
    </form>
  );
}

export function SignIn(): ReactNode {
  const { reason } = useConnection();
  return (
    <main className="flex flex-1 flex-col items-center justify-center-safe overflow-auto p-6">
      <div className="w-full max-w-104 shrink-0 overflow-hidden rounded-xl border bg-surface shadow-xs">
        {reason && <Banner tone="warning">{reason}</Banner>}
        <div className="p-8">
          <Logo className="size-9" />
          <h1 className="mt-5 font-semibold text-xl">Sign in to Berth</h1>
          <p className="mt-4 mb-2 text-muted">Run this on the machine where Berth is running:</p>
          <CopyLine name="the command" text="berth url" />
          <p className="mt-4 mb-2 text-muted">Then open the link that it prints, or paste it here:</p>
          <LinkForm />
          <p className="mt-5 text-faint text-sm">Each link works once. This browser then stays signed in.</p>
        </div>
      </div>
    </main>
  );
}
