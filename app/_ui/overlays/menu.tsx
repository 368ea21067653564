import { cloneElement, type HTMLAttributes, type MouseEvent, type ReactElement, type ReactNode, useId } from 'react';
import { create } from 'zustand';
import type { Icon } from '../types.ts';

export interface MenuItem {
  label: string;
  icon?: Icon | undefined;
  /** A shortcut to show. */
  keys?: string | undefined;
  disabled?: boolean | undefined;
  isDanger?: boolean;
  checked?: boolean;
  /** Runs once the menu has closed and given the focus back. A failure is shown. */
  run?(): unknown;
  /** A submenu. */
  items?: MenuEntry[];
}

/** False and undefined are skipped, and so are separators that separate nothing. */
export type MenuEntry = MenuItem | 'separator' | { heading: string } | false | null | undefined;
type Entries = MenuEntry[] | (() => MenuEntry[]);

export interface OpenMenu {
  entries: MenuEntry[];
  anchor: DOMRect;
  align?: 'start' | 'end' | undefined;
  /** What had the focus before. */
  opener: Element | null;
  triggerId?: string;
}

export const useMenu = create<{ menu?: OpenMenu | undefined }>(() => ({}));

function open(items: Entries, where: Omit<OpenMenu, 'entries' | 'opener'>): void {
  const entries = typeof items === 'function' ? items() : items;
  if (entries.some(Boolean)) useMenu.setState({ menu: { entries, opener: document.activeElement, ...where } });
}

type Place = Pick<MouseEvent, 'clientX' | 'clientY'> & Partial<Pick<MouseEvent, 'preventDefault' | 'stopPropagation'>>;

/** Opens a menu at the pointer, as in `onContextMenu={(event) => showMenu(event, […])}`, or under an element. */
export function showMenu(at: Place | Element, items: Entries): void {
  if (at instanceof Element) {
    open(items, { anchor: at.getBoundingClientRect() });
    return;
  }
  at.preventDefault?.();
  at.stopPropagation?.();
  open(items, { anchor: new DOMRect(at.clientX, at.clientY) });
}

export interface MenuProps {
  items: Entries;
  align?: 'start' | 'end';
  /** One element, which is given the handler. */
  children: ReactElement<HTMLAttributes<HTMLElement>>;
}

/** Makes its child, a button, open a menu. */
export function Menu({ items, align, children }: MenuProps): ReactNode {
  const triggerId = useId();
  const isOpen = useMenu(({ menu }) => menu?.triggerId === triggerId);
  return cloneElement(children, {
    'aria-haspopup': 'menu',
    'aria-expanded': isOpen,
    onClick: (event) => {
      event.stopPropagation();
      if (isOpen) useMenu.setState({ menu: undefined });
      else open(items, { anchor: event.currentTarget.getBoundingClientRect(), align, triggerId });
    },
  });
}

/** Gives its child a menu on right click, long press and the Menu key. */
export function ContextMenu({ items, children }: Omit<MenuProps, 'align'>): ReactNode {
  return cloneElement(children, { onContextMenu: (event) => showMenu(event, items) });
}
