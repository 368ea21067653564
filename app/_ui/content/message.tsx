import clsx from 'clsx';
import type { ReactNode } from 'react';

/** A message from the server, with what stands between backticks set as code. Anything but text passes through. */
export function Message({ children }: { children: ReactNode }): ReactNode {
  if (typeof children !== 'string') return children;
  return children.split(/`([^`\n]+)`/).map((part, position) =>
    position % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: a part is its position
      <code key={position} className="rounded-sm bg-pressed px-1 text-sm">
        {part}
      </code>
    ),
  );
}

/** What went wrong, beside the control that it concerns. */
export function ErrorText({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <p role="alert" className={clsx('wrap-anywhere whitespace-pre-line text-danger text-sm', className)}>
      <Message>{children}</Message>
    </p>
  );
}
