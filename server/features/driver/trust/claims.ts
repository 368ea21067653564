import { Collection, type Core, type Dispose, Emitter } from '../../../core/index.ts';
import type { Claim } from '../../../protocol/browser/driver.ts';
import type { Delegate } from '../../../protocol/caller.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Browser } from '../../browser/index.ts';

/** Which delegate may change each tab. */
export class Claims {
  readonly all = new Collection<Claim>();
  /** Tabs in which a delegate may have left a script running. They stay so until the user takes them back. */
  readonly touched = new Set<string>();
  readonly touchedChanged = new Emitter<string>();
  private readonly holds = new Map<string, Dispose>();
  /** For each tab, the delegate from whom the user took it. */
  private readonly takenFrom = new Map<string, string>();

  constructor(
    core: Core,
    private readonly browser: Browser,
  ) {
    core.permissions.delegateLeft.on((delegateId) => {
      for (const { tabId, holder } of this.all.values()) if (holder.id === delegateId) this.release(tabId);
    });
    browser.events.on((event) => {
      const { tabId } = event;
      if (event.type === 'popup') {
        const holder = this.all.get(tabId)?.holder;
        if (holder) this.give(event.popupId, holder);
        if (this.touched.has(tabId)) this.touched.add(event.popupId);
      } else if (event.type === 'closed') {
        this.release(tabId);
        this.touched.delete(tabId);
        this.takenFrom.delete(tabId);
      }
    });
  }

  give(tabId: string, { kind, id, name }: Claim['holder']): void {
    this.checkNotHeldByAnother(tabId, id);
    if (!this.holds.has(tabId)) this.holds.set(tabId, this.browser.hold(tabId));
    if (this.wasTakenFrom(tabId, id)) this.takenFrom.delete(tabId);
    this.touched.add(tabId);
    this.touchedChanged.emit(tabId);
    this.all.set(tabId, { tabId, holder: { kind, id, name } });
  }

  release(tabId: string): void {
    this.holds.get(tabId)?.();
    this.holds.delete(tabId);
    this.all.delete(tabId);
  }

  takeBack(tabId: string): void {
    const holder = this.all.get(tabId)?.holder;
    if (holder) this.takenFrom.set(tabId, holder.id);
    this.touched.delete(tabId);
    this.touchedChanged.emit(tabId);
    this.release(tabId);
  }

  wasTakenFrom(tabId: string, delegateId: string): boolean {
    return this.takenFrom.get(tabId) === delegateId;
  }

  checkNotHeldByAnother(tabId: string, delegateId: string): void {
    const holder = this.all.get(tabId)?.holder;
    if (holder && holder.id !== delegateId) {
      throw new ToolError('PERMISSION_DENIED', `${holder.name} is using this tab. Open your own with browser_open.`);
    }
  }

  checkHeld(tabId: string, { id }: Delegate): void {
    this.checkNotHeldByAnother(tabId, id);
    if (this.all.get(tabId)) return;
    const cause = this.wasTakenFrom(tabId, id)
      ? 'The user took this tab back. Open your own, or ask for it with browser_use_start.'
      : 'Claim this tab with browser_use_start before you change it.';
    throw new ToolError('PERMISSION_DENIED', cause);
  }
}
