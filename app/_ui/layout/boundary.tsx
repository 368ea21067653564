import { messageOf } from '@protocol/result.ts';
import { Component, type ReactNode, Suspense, useEffect, useReducer } from 'react';
import { ErrorState, Loading } from '../content/states.tsx';
import { Button } from '../controls/button.tsx';

interface BoundaryProps {
  /** Draws nothing while loading or after a crash: for items too small to hold a message. */
  isQuiet?: boolean | undefined;
  children: ReactNode;
}

const RETRY_MS = 10;

function Waiting({ retry, isQuiet }: { retry(): void; isQuiet: boolean | undefined }): ReactNode {
  useEffect(() => {
    const timer = setInterval(retry, RETRY_MS);
    return () => clearInterval(timer);
  }, [retry]);
  return isQuiet ? null : <Loading />;
}

/** Left alone, React keeps a fallback up for 300 ms, though code arrives in 10. An update ends that wait. */
function EagerSuspense({ isQuiet, children }: BoundaryProps): ReactNode {
  const [, retry] = useReducer((count: number) => count + 1, 0);
  return <Suspense fallback={<Waiting retry={retry} isQuiet={isQuiet} />}>{children}</Suspense>;
}

/** Waits for lazy children, and keeps a crash among them from taking the workbench along. */
export class Boundary extends Component<BoundaryProps, { failure?: { error: unknown } | undefined }> {
  override state: { failure?: { error: unknown } | undefined } = {};

  static getDerivedStateFromError(error: unknown): { failure: { error: unknown } } {
    return { failure: { error } };
  }

  override render(): ReactNode {
    const { isQuiet, children } = this.props;
    const { failure } = this.state;
    if (!failure) return <EagerSuspense isQuiet={isQuiet}>{children}</EagerSuspense>;
    if (isQuiet) return null;
    // React never asks again for code that failed to load.
    if (failure.error instanceof Error && failure.error.name === 'ChunkLoadError') {
      return (
        <ErrorState title="This part did not load" message="The connection dropped, or Berth has been updated.">
          <Button onClick={() => location.reload()}>Reload the page</Button>
        </ErrorState>
      );
    }
    return <ErrorState message={messageOf(failure.error)} onRetry={() => this.setState({ failure: undefined })} />;
  }
}
