import { messageOf } from '@protocol/result.ts';
import { Component, type ReactNode, Suspense } from 'react';
import { ErrorState, Loading } from '../content/states.tsx';

interface BoundaryProps {
  /** Draws nothing while loading or after a crash: for items too small to hold a message. */
  isQuiet?: boolean;
  children: ReactNode;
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
    if (message === undefined) return <Suspense fallback={isQuiet ? null : <Loading />}>{children}</Suspense>;
    return isQuiet ? null : <ErrorState message={message} onRetry={() => this.setState({ message: undefined })} />;
  }
}
