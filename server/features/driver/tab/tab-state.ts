import { Mutex } from 'async-mutex';
import { logPosition, type SessionEvent, type TabEvent } from '../../browser/index.ts';
import type { Row } from '../observation/rows.ts';
import { Secrets } from '../trust/secrets.ts';
import type { PageDocument } from './document.ts';
import { Documents } from './documents.ts';
import { Loading } from './loading.ts';
import type { RefCounter } from './ref-counter.ts';

const MAX_NOTICES = 10;

/** What one caller has been told of a tab, so that its next result can hold only what is new. */
export class Viewer {
  seen: { document: PageDocument; rows: Row[]; heading: string } | undefined;
  logPosition = logPosition();
  /** Requests that had not ended when it last heard, and may yet fail. */
  running: number[] = [];
  notices: TabEvent[] = [];
  /** A caller's actions take turns. */
  readonly turn = new Mutex();
}

export interface PageState {
  documents: Documents;
  loading: Loading;
}

/** What the driver keeps for a tab, for as long as the tab exists. */
export class TabState {
  readonly secrets = new Secrets();
  readonly viewers = new Map<string, Viewer>();
  /** Of its latest page. */
  page: PageState | undefined;
  /** How many calls of its holder are running. */
  actions = 0;
  /** Addresses whose page was last asked for by sending a form, which a reload sends again. */
  readonly posted = new Set<string>();
  /** The last address that the tab was kept from. */
  blockedUrl: string | undefined;
  /** The last request that was refused for a secret file. */
  withheld: { url: string; file: string } | undefined;

  viewer(callerId: string): Viewer {
    const viewer = this.viewers.get(callerId) ?? new Viewer();
    this.viewers.set(callerId, viewer);
    return viewer;
  }

  follow({ page, cdp, parent }: SessionEvent, refs: RefCounter): void {
    if (!parent) this.page = { documents: new Documents(page, this.secrets, refs), loading: new Loading(page.frameId) };
    this.page?.documents.follow(cdp);
    this.page?.loading.follow(cdp, !parent);
  }

  hear(event: TabEvent): void {
    if (event.type === 'fileChooser') this.page?.loading.changed.emit();
    if (event.type !== 'download' && event.type !== 'popup' && event.type !== 'popupBlocked') return;
    for (const { notices } of this.viewers.values()) if (notices.length < MAX_NOTICES) notices.push(event);
    this.page?.loading.changed.emit();
  }
}
