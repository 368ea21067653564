import type { DesktopEvent, ViewPlace } from '../../server/protocol/workbench/desktop.ts';
import { boundsOf } from '../rules.ts';
import type { TabView } from './tab-view.ts';
import type { Workbench } from './workbench.ts';

const UNSEEN = { x: 0, y: 0, width: 1280, height: 800 };

/**
 * Where each view is. One that is not on show lies behind a workbench: hidden outright, it would stop drawing, and
 * neither a screenshot nor the stream would get a picture of it.
 */
export class Stage {
  readonly workbenches = new Set<Workbench>();
  private readonly places = new Map<TabView, { workbench: Workbench | undefined; isInFront: boolean }>();

  viewOf(contentsId: number | undefined): TabView | undefined {
    return [...this.places.keys()].find(({ contents }) => !contents.isDestroyed() && contents.id === contentsId);
  }

  add(view: TabView): void {
    view.native.setBounds(UNSEEN);
    this.move(view, [...this.workbenches][0], false);
  }

  remove(view: TabView): void {
    this.move(view, undefined, false);
    this.places.delete(view);
  }

  tell(view: TabView, event: DesktopEvent): void {
    this.places.get(view)?.workbench?.tell(event);
  }

  place(workbench: Workbench, { targetId, box, hasKeyboard }: ViewPlace): void {
    const [view, now] = [...this.places].find(([each]) => each.targetId === targetId) ?? [];
    if (!view || (!box && now?.workbench !== workbench)) return;
    if (box) view.native.setBounds(boundsOf(box, workbench.contents.getZoomFactor()));
    const hadKeyboard = view.contents.isFocused();
    this.move(view, workbench, box !== null);
    if (!workbench.window.isFocused()) return;
    if (box && hasKeyboard) view.contents.focus();
    else if (hadKeyboard) workbench.contents.focus();
  }

  open(workbench: Workbench): void {
    this.workbenches.add(workbench);
    this.withdraw(undefined);
  }

  /** Views outlive a window: their tabs are the server's. */
  close(workbench: Workbench): void {
    this.workbenches.delete(workbench);
    this.withdraw(workbench);
  }

  /** Takes a workbench's views off show, as when its page reloads or crashes. */
  withdraw(from: Workbench | undefined): void {
    const behind = from && this.workbenches.has(from) ? from : [...this.workbenches][0];
    for (const [view, { workbench }] of this.places) if (workbench === from) this.move(view, behind, false);
  }

  private move(view: TabView, workbench: Workbench | undefined, isInFront: boolean): void {
    const now = this.places.get(view);
    if (now && now.workbench === workbench && now.isInFront === isInFront) return;
    // A view that is added again where it already is comes to the front, so it is taken out first.
    const left = now?.workbench?.window;
    if (left && !left.isDestroyed()) left.contentView.removeChildView(view.native);
    this.places.set(view, { workbench, isInFront });
    if (isInFront) workbench?.window.contentView.addChildView(view.native);
    else workbench?.window.contentView.addChildView(view.native, 0);
  }
}
