import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useQuery } from '@/_client/index.ts';
import { Dialog, ScrollRegion } from '@/_ui/index.ts';

/** A line that opens to show more. What is closed is not drawn. */
export function Disclosure({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div className="text-muted text-sm">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex min-h-6 items-center gap-1 rounded-md px-1 text-left text-faint hover:text-fg"
      >
        {label}
        <ChevronRight className={clsx('size-3 transition-transform', isOpen && 'rotate-90')} />
      </button>
      {isOpen && (
        <div className="wrap-anywhere mt-1 ml-1 whitespace-pre-wrap border-l-2 pl-3 leading-5">{children}</div>
      )}
    </div>
  );
}

export function Output({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <ScrollRegion
      label={label}
      className="wrap-anywhere max-h-56 whitespace-pre-wrap px-2.5 py-2 font-mono text-muted text-sm leading-4.5"
    >
      {text}
    </ScrollRegion>
  );
}

export function Picture({ agentId, imageId, label }: { agentId: string; imageId: number; label: string }): ReactNode {
  const { data, error } = useQuery('agent_read_image', { agentId, imageId });
  const [isLarge, setLarge] = useState(false);
  if (error) return <p className="text-faint text-sm">{error}</p>;
  const source = data && `data:${data.mimeType};base64,${data.data}`;
  return (
    <>
      <button
        type="button"
        aria-label={`Enlarge ${label}`}
        onClick={() => setLarge(true)}
        className="block h-32 min-w-16 max-w-full cursor-zoom-in overflow-hidden rounded-md border bg-inset"
      >
        {source && <img src={source} alt={label} className="h-full object-scale-down" />}
      </button>
      {isLarge && (
        <Dialog title={label} size="lg" onClose={() => setLarge(false)}>
          <img src={source} alt={label} className="mx-auto rounded-md border" />
        </Dialog>
      )}
    </>
  );
}
