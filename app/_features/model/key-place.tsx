import type { ReactNode } from 'react';
import { useQuery } from '@/_client/index.ts';

/** Says where keys are kept on the server. */
export function KeyPlace(): ReactNode {
  const { data } = useQuery('model_provider_list', {});
  if (!data) return '\u00a0';
  if (data.keyStore === 'keychain') return "Keys are kept in the system's keychain.";
  return (
    <span className="wrap-anywhere">
      No keychain is in use, so keys are kept in {data.keyFile}, which only you can read.
    </span>
  );
}
