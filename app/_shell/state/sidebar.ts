import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { type RequestOptions, request } from './store.ts';

interface SidebarState {
  viewId?: string;
  isOpen: boolean;
  width: number;
}

export const SIDEBAR_WIDTH = { least: 200, usual: 264, most: 640 };

/** Kept by the browser, not the server: a tablet and a desktop have different room for it. */
export const useSidebar = create<SidebarState>()(
  persist((): SidebarState => ({ isOpen: true, width: SIDEBAR_WIDTH.usual }), { name: 'berth.sidebar' }),
);

export function showView(viewId: string, options: RequestOptions = {}): void {
  useSidebar.setState({ viewId, isOpen: true });
  request(viewId, options);
}
