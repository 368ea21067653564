import type { ReactNode } from 'react';

export default function Home(): ReactNode {
  return (
    <main>
      <h1>It works</h1>
      <p>
        Edit <code>app/page.tsx</code> and save to see the change.
      </p>
    </main>
  );
}
