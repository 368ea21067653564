import type { PickedElement } from '@protocol/browser.ts';
import type { ComponentType } from 'react';

export interface TabSlotProps {
  tabId: string;
  /** Screen pixels for each of the page's CSS pixels. */
  scale: number;
}

export type PickListener = (element: PickedElement, tab: { tabId: string; projectId: string | null }) => unknown;

export const slots: Record<'bar' | 'overlay', ComponentType<TabSlotProps>[]> = { bar: [], overlay: [] };
export const pickListeners: PickListener[] = [];

/** Adds to every browser pane: a `bar` under the toolbar, or an `overlay` exactly over the picture that takes no clicks. */
export function registerTabSlot(slot: keyof typeof slots, component: ComponentType<TabSlotProps>): void {
  slots[slot].push(component);
}

/** Offers "Send to agent" for a picked element, and hears of it when the user chooses that. */
export function onElementPicked(listener: PickListener): void {
  pickListeners.push(listener);
}
