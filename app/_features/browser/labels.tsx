import { BLANK_URL, type Tab } from '@protocol/browser/browser.ts';
import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';

/** An address without what every address has. */
export function shortUrl(url: string): string {
  return url
    .slice(0, 2000)
    .replace(/^https?:\/\//, '')
    .replace(/^([^/]+)\/$/, '$1');
}

export function hostOf(url: string): string {
  return (URL.canParse(url) && new URL(url).host) || 'This page';
}

export function nameOf({ title, url, isPrivate }: Tab): string {
  if (url === BLANK_URL) return title || (isPrivate ? 'Private tab' : 'New tab');
  return title || shortUrl(url).slice(0, 80);
}

export function Favicon({ tab }: { tab: Pick<Tab, 'favicon'> }): ReactNode {
  if (!tab.favicon) return <Globe className="size-3.5 text-faint" />;
  return <img src={tab.favicon} alt="" className="size-3.5 shrink-0 object-contain" />;
}
