import type { ReactNode } from 'react';
import { ErrorText, Message } from '../content/message.tsx';

export interface SettingsSectionProps {
  title: string;
  description?: ReactNode;
  /** Buttons beside the title. */
  actions?: ReactNode;
  children: ReactNode;
}

/** A titled card of `SettingsRow`s. */
export function SettingsSection({ title, description, actions, children }: SettingsSectionProps): ReactNode {
  return (
    <section className="mb-8">
      <div className="mb-2 flex items-end gap-2">
        <div className="min-w-0 flex-1">
          <h2 className="font-semibold">{title}</h2>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {actions}
      </div>
      <div className="divide-y rounded-lg border">{children}</div>
    </section>
  );
}

export interface SettingsRowProps {
  title: ReactNode;
  description?: ReactNode;
  error?: string | undefined;
  /** The control, which needs its own `aria-label`. */
  children?: ReactNode;
}

export function SettingsRow({ title, description, error, children }: SettingsRowProps): ReactNode {
  return (
    <div className="group flex min-h-12 flex-wrap items-center gap-x-6 gap-y-2 px-4 py-2.5">
      <div className="wrap-anywhere min-w-0 flex-1 basis-48">
        <div className="flex items-center gap-2 font-medium">{title}</div>
        {description && (
          <div className="mt-0.5 text-muted text-sm">
            <Message>{description}</Message>
          </div>
        )}
        {error && <ErrorText className="mt-1">{error}</ErrorText>}
      </div>
      {children && <div className="flex max-w-full items-center gap-2">{children}</div>}
    </div>
  );
}
