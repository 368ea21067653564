import clsx from 'clsx';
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

/** A command or a key, with a button that copies it. `name` completes the button's label, as in "the command". */
export function CopyLine({ name, text, className }: { name: string; text: string; className?: string }): ReactNode {
  return (
    <span
      className={clsx('flex items-start gap-2 rounded-md border bg-inset py-0.75 pr-0.75 pl-2.5 text-left', className)}
    >
      <code className="wrap-anywhere min-w-0 flex-1 py-1 text-fg text-sm">{text}</code>
      <CopyButton text={text} label={`Copy ${name}`} />
    </span>
  );
}
