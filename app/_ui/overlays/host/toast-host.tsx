import clsx from 'clsx';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Message } from '../../content/message.tsx';
import { TONE_ICONS } from '../../content/states.tsx';
import { Button, IconButton } from '../../controls/button.tsx';
import { TONE_TEXT } from '../../types.ts';
import { dismissToast, type Toast, tryTo, useToasts } from '../toast.ts';

const GLANCE_MS = 4000;
const READ_MS = 10_000;

function ToastCard({ toast }: { toast: Toast }): ReactNode {
  const { id, title, description, action, tone = 'neutral' } = toast;
  const [isHeld, setHeld] = useState(false);
  useEffect(() => {
    const duration = toast.durationMs ?? (toast.action || toast.description ? READ_MS : GLANCE_MS);
    if (isHeld || duration === Number.POSITIVE_INFINITY) return;
    const timer = setTimeout(() => dismissToast(toast.id), duration);
    return () => clearTimeout(timer);
  }, [toast, isHeld]);
  const Glyph = TONE_ICONS[tone];
  const button = action && (
    <Button
      size="sm"
      onClick={() => {
        dismissToast(id);
        void tryTo(`run “${action.label}”`, action.run);
      }}
    >
      {action.label}
    </Button>
  );
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className="floating pointer-events-auto flex animate-appear items-start gap-2.5 py-2 pr-2 pl-3"
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
    >
      <Glyph className={clsx('mt-1', TONE_TEXT[tone])} />
      <div className="wrap-anywhere min-w-0 flex-1 py-0.5">
        <p className="font-medium">{title}</p>
        {description && (
          <p className="line-clamp-8 whitespace-pre-line text-muted">
            <Message>{description}</Message>
          </p>
        )}
        {description && button && <div className="mt-2">{button}</div>}
      </div>
      {!description && button}
      <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
    </div>
  );
}

export function ToastHost(): ReactNode {
  const { toasts } = useToasts();
  return (
    <section
      aria-label="Notifications"
      aria-live="polite"
      data-toasts
      className="pointer-events-none fixed right-4 bottom-9 z-50 flex w-96 max-w-[calc(100vw-32px)] flex-col gap-2"
    >
      {toasts.map((toast) => (
        <ToastCard key={toast.id} toast={toast} />
      ))}
    </section>
  );
}
