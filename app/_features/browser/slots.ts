import type { PickedElement } from '@protocol/browser/browser.ts';
import type { ComponentType, RefObject } from 'react';

export interface TabSlotProps {
  tabId: string;
  /** Screen pixels for each of the page's CSS pixels. */
  scale: number;
}

export interface NativeViewProps {
  tabId: string;
  /** False while the pane is hidden, or shows the page in a way that only the stream can. */
  isWanted: boolean;
  /** The area of the page, and the element that has the focus while the page has the keyboard. */
  frame: RefObject<HTMLElement | null>;
  field: RefObject<HTMLElement | null>;
  /** The stream sends no pictures while this is true. */
  onShown(isShown: boolean): void;
  /** The user has pressed a button in the view, at this point of the window. */
  onPressed(point: { clientX: number; clientY: number }): void;
}

export type PickListener = (element: PickedElement, tab: { tabId: string; projectId: string | null }) => unknown;

export const slots: Record<'bar' | 'overlay', ComponentType<TabSlotProps>[]> = { bar: [], overlay: [] };
export const native: { View?: ComponentType<NativeViewProps> } = {};
export const pickListeners: PickListener[] = [];

/** Adds to every browser pane: a `bar` under the toolbar, or an `overlay` exactly over the picture that takes no clicks. */
export function registerTabSlot(slot: keyof typeof slots, component: ComponentType<TabSlotProps>): void {
  slots[slot].push(component);
}

/** Lets the desktop app show pages itself, in place of their pictures. */
export function registerNativeView(component: ComponentType<NativeViewProps>): void {
  native.View = component;
}

/** Offers "Send to agent" for a picked element, and hears of it when the user chooses that. */
export function onElementPicked(listener: PickListener): void {
  pickListeners.push(listener);
}
