import type { PlacedNotice } from '@protocol/browser/browser-stream.ts';
import { useEffect, useState } from 'react';
import { tryTo } from '@/_ui/index.ts';

const TOOLTIP_DELAY_MS = 500;

type Of<Type> = Extract<PlacedNotice, { type: Type }>;

function writeClipboard({ text, html }: Of<'copy'>): Promise<void> {
  if (!html) return navigator.clipboard.writeText(text);
  const part = (content: string, type: string): Record<string, Blob> => ({ [type]: new Blob([content], { type }) });
  return navigator.clipboard.write([new ClipboardItem({ ...part(text, 'text/plain'), ...part(html, 'text/html') })]);
}

export interface Notices {
  hover: Of<'hover'> | undefined;
  /** The tooltip, once the pointer has rested on its element. */
  tooltip: string;
  focus: Of<'focus'> | undefined;
  /** `serial` tells one popup from the next. */
  popup: { notice: PlacedNotice; serial: number } | undefined;
  take(notice: PlacedNotice): void;
  dismiss(): void;
  leave(): void;
}

/** What the page has asked to have shown around its picture. All of it goes when `url` changes. */
export function useNotices(url: string | undefined): Notices {
  const [hover, setHover] = useState<Notices['hover']>();
  const [tooltip, setTooltip] = useState('');
  const [focus, setFocus] = useState<Notices['focus']>();
  const [popup, setPopup] = useState<Notices['popup']>();
  const [shownUrl, setShownUrl] = useState(url);
  if (url !== shownUrl) {
    setShownUrl(url);
    setHover(undefined);
    setPopup(undefined);
  }
  const wanted = hover?.tooltip ?? '';
  useEffect(() => {
    setTooltip('');
    const timer = setTimeout(() => setTooltip(wanted), TOOLTIP_DELAY_MS);
    return () => clearTimeout(timer);
  }, [wanted]);

  return {
    ...{ hover, tooltip, focus, popup },
    take: (notice) => {
      if (notice.type === 'hover') setHover(notice);
      else if (notice.type === 'focus') setFocus(notice);
      else if (notice.type === 'copy') void tryTo('copy', () => writeClipboard(notice));
      else
        setPopup(
          'choices' in notice && notice.choices.length === 0 ? undefined : { notice, serial: performance.now() },
        );
    },
    dismiss: () => {
      setPopup(undefined);
      setTooltip('');
    },
    leave: () => setHover(undefined),
  };
}
