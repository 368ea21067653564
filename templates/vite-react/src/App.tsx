import { type ReactNode, useState } from 'react';

export function App(): ReactNode {
  const [clicks, setClicks] = useState(0);
  return (
    <main>
      <h1>It works</h1>
      <p>
        Edit <code>src/App.tsx</code> and save to see the change.
      </p>
      <button type="button" onClick={() => setClicks(clicks + 1)}>
        Clicks: {clicks}
      </button>
    </main>
  );
}
