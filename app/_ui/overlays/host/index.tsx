import type { ReactNode } from 'react';
import { MenuHost } from './menu-host.tsx';
import { QuestionHost } from './question-host.tsx';
import { ToastHost } from './toast-host.tsx';
import { TooltipHost } from './tooltip-host.tsx';

export { filterItems, Picker } from './picker.tsx';

/** Draws what `showMenu`, `confirm`, `toast` and `data-tip` ask for. It loads after the first paint. */
export function OverlayHost(): ReactNode {
  return (
    <>
      <QuestionHost />
      <MenuHost />
      <ToastHost />
      <TooltipHost />
    </>
  );
}
