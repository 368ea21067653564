import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { tryTo } from '../overlays/toast.ts';
import { IconButton } from './button.tsx';

/** Resolves to whether it worked; a failure is shown. */
export async function copyText(text: string): Promise<boolean> {
  return (await tryTo('copy', () => navigator.clipboard.writeText(text).then(() => true))) ?? false;
}

export interface CopyButtonProps {
  text: string | (() => string);
  label?: string;
  className?: string;
}

export function CopyButton({ text, label = 'Copy', className }: CopyButtonProps): ReactNode {
  const [isCopied, setCopied] = useState(false);
  return (
    <IconButton
      icon={isCopied ? Check : Copy}
      label={isCopied ? 'Copied' : label}
      className={className}
      onClick={async () => setCopied(await copyText(typeof text === 'string' ? text : text()))}
      onBlur={() => setCopied(false)}
      onPointerLeave={() => setCopied(false)}
    />
  );
}
