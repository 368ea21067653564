import type { ReactNode } from 'react';

/** A sail over a hull. app/icon.svg is the same drawing. */
export function Logo({ className }: { className?: string }): ReactNode {
  return (
    <svg viewBox="0 0 32 32" aria-hidden="true" className={className}>
      <rect width="32" height="32" rx="8" fill="#2563eb" />
      <path
        d="M15 6c4.5 2.6 7.4 7 8 12h-8z M13 10v8H8.5z M7 20h18c-.8 3.2-2.8 5-5.5 5h-7c-2.7 0-4.7-1.8-5.5-5z"
        fill="#fff"
      />
    </svg>
  );
}
