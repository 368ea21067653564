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
