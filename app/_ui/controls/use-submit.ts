import { messageOf } from '@protocol/result.ts';
import { useState } from 'react';

export interface Submission {
  submit(): Promise<void>;
  isBusy: boolean;
  /** Why the last try failed. */
  error: string | undefined;
  clearError(): void;
}

/** The state of a form whose work takes time and can fail. */
export function useSubmit(work: () => unknown): Submission {
  const [{ isBusy = false, error }, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  const submit = async (): Promise<void> => {
    setState({ isBusy: true });
    try {
      await work();
      setState({});
    } catch (failure) {
      setState({ error: messageOf(failure) });
    }
  };
  return { submit, isBusy, error, clearError: () => setState({ isBusy }) };
}
