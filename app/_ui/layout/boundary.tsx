import { messageOf } from '@protocol/result.ts';
import { Component, type ReactNode, Suspense, useEffect, useReducer } from 'react';
import { ErrorState, Loading } from '../content/states.tsx';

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
export class Boundary extends Component<BoundaryProps, { message?: string | undefined }> {
  override state: { message?: string | undefined } = {};

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    const { isQuiet, children } = this.props;
    const { message } = this.state;
    if (message === undefined) return <EagerSuspense isQuiet={isQuiet}>{children}</EagerSuspense>;
    return isQuiet ? null : <ErrorState message={message} onRetry={() => this.setState({ message: undefined })} />;
  }
}
