import { BROWSER_PANE } from '@protocol/browser/browser.ts';
import type { DesktopEvent } from '@protocol/workbench/desktop.ts';
import { useEffect, useEffectEvent } from 'react';
import { useItem } from '@/_client/index.ts';
import { activatePane, currentPanes } from '@/_shell/index.ts';
import { desktop, toast } from '@/_ui/index.ts';
import type { NativeViewProps } from '../browser/index.tsx';
import { followFrame } from './follow-frame.ts';

/** Keeps a tab's native view over its pane, for as long as the workbench has nothing to draw there. */
export default function NativeView({ tabId, isWanted, frame, field, onShown, onPressed }: NativeViewProps): null {
  const targetId = useItem('desktopViews', tabId)?.targetId;
  const press = useEffectEvent(onPressed);
  useEffect(() => {
    const [bridge, area, keys] = [desktop, frame.current, field.current];
    if (!bridge || !targetId || !isWanted || !area || !keys) return;
    const life = new AbortController();
    const onEvent = (event: DesktopEvent): void => {
      if (!('targetId' in event) || event.targetId !== targetId) return;
      if (event.type === 'chord') keys.dispatchEvent(new KeyboardEvent('keydown', event.chord));
      else if (event.type === 'stayed')
        toast('This page may have unsaved changes', { description: 'To leave it anyway, try again now.' });
      else {
        const pane = currentPanes().find(({ kind, key }) => kind === BROWSER_PANE && key === tabId);
        if (pane) activatePane(pane.paneId, { focus: false });
        const { x, y } = area.getBoundingClientRect();
        press({ clientX: x + event.x, clientY: y + event.y });
      }
    };
    life.signal.addEventListener('abort', bridge.listen(onEvent));
    followFrame(
      area,
      keys,
      { onClear: onShown, onPlace: (box, hasKeyboard) => bridge.placeView({ targetId, box, hasKeyboard }) },
      life.signal,
    );
    return () => life.abort();
  }, [tabId, targetId, isWanted, frame, field, onShown]);
  return null;
}
