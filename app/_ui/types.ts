import type { ComponentType } from 'react';

/** A lucide icon, or anything that draws like one. It is 16 px unless a `size-*` class says otherwise. */
export type Icon = ComponentType<{ className?: string }>;

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent-text',
  success: 'text-success',
  warning: 'text-warning',
  danger: 'text-danger',
};
