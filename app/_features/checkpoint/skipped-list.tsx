import type { Skipped } from '@protocol/git/checkpoints.ts';
import type { ReactNode } from 'react';

const MAX_LISTED = 200;
const REASONS: Record<Skipped['reason'], string> = {
  large: 'too large',
  repository: 'a repository of its own',
  unreadable: 'cannot be read',
  ignored: 'ignored by git',
  blocked: 'something ignored is in its place',
};

export function SkippedList({ title, skipped }: { title: string; skipped: readonly Skipped[] }): ReactNode {
  if (skipped.length === 0) return null;
  return (
    <details open={skipped.length <= 3} className="text-left text-sm">
      <summary className="rounded-sm font-medium text-fg">
        {title} ({skipped.length})
      </summary>
      <ul className="mt-1 max-h-32 overflow-y-auto text-muted">
        {skipped.slice(0, MAX_LISTED).map(({ path, reason }) => (
          <li key={path} className="wrap-anywhere py-0.5">
            <span className="font-mono text-fg">{path}</span>: {REASONS[reason]}
          </li>
        ))}
      </ul>
    </details>
  );
}
