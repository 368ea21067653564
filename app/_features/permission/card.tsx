import { describeNeed } from '@protocol/access/needs.ts';
import type { Need, PermissionRequest } from '@protocol/access/permissions.ts';
import { unmasked } from '@protocol/files/text.ts';
import clsx from 'clsx';
import { Minus, ShieldQuestion } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useItem } from '@/_client/index.ts';
import { Badge, formatCount, IconButton } from '@/_ui/index.ts';
import { Answers } from './answers.tsx';
import { Details } from './details.tsx';

export interface CardProps {
  request: PermissionRequest;
  /** How many more wait behind it. */
  more?: number;
  /** It takes the keyboard each time this changes to something other than 0. */
  focusRequest?: number;
  onPutAway?: () => void;
  className?: string;
}

function headlineOf(needs: Need[]): string {
  const [first] = needs;
  if (needs.some(({ kind }) => kind === 'command')) return 'run a command';
  if (first && needs.length === 1) return describeNeed(first);
  return needs.every(({ kind }) => kind === 'write') ? `change ${formatCount(needs.length, 'file')}` : 'do this';
}

export default function Card({
  request,
  more,
  focusRequest,
  onPutAway,
  className = 'rounded-lg border bg-raised',
}: CardProps): ReactNode {
  const { caller, needs, toolName, projectId } = request;
  const project = useItem('projects', projectId);
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    if (focusRequest) frame.current?.focus();
  }, [focusRequest]);
  return (
    <section
      ref={frame}
      tabIndex={-1}
      aria-label="Permission request"
      className={clsx('flex flex-col gap-3 p-3', className)}
    >
      <header className="flex items-start gap-2.5">
        <span className="grid size-8 shrink-0 place-items-center rounded-lg bg-current/10 text-warning">
          <ShieldQuestion />
        </span>
        <div className="wrap-anywhere min-w-0 flex-1">
          <p>
            <strong className="font-semibold">{unmasked(caller.name)}</strong> wants to {unmasked(headlineOf(needs))}
          </p>
          <p className="text-faint text-sm">{[project?.name, toolName].filter(Boolean).join(' · ')}</p>
        </div>
        {Boolean(more) && <Badge className="mt-0.5">{more} more</Badge>}
        {onPutAway && <IconButton icon={Minus} label="Answer later" onClick={onPutAway} />}
      </header>
      <div className="flex max-h-80 min-h-0 flex-col gap-2 overflow-auto empty:hidden">
        <Details request={request} />
      </div>
      <Answers request={request} />
    </section>
  );
}
