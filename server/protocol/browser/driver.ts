import type { SiteRule } from '../access/permissions.ts';
import type { Delegate } from '../caller.ts';

/** A delegate's hold on a tab. */
export interface Claim {
  tabId: string;
  holder: Pick<Delegate, 'kind' | 'id' | 'name'>;
}

/** What a delegate is about to touch, in the CSS pixels of the tab's viewport. */
export interface Touch {
  box: { x: number; y: number; width: number; height: number };
  /** The user is being asked about it. */
  isAsking: boolean;
}

export interface SiteAccess {
  profileId: string;
  origin: string;
  rule: SiteRule;
}

export interface OwnSite {
  projectId: string;
  origin: string;
}
