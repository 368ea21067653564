export interface TabGroup {
  groupId: string;
  paneIds: string[];
  /** The one in front. */
  frontPaneId: string;
  /** Its share of its split, from 0 to 1. */
  size: number;
}

export interface Split {
  direction: 'row' | 'column';
  children: LayoutNode[];
  size: number;
}

export type LayoutNode = TabGroup | Split;

/** A new group to the right of a pane's group, or below it. */
export interface SplitRequest {
  paneId: string;
  direction: Split['direction'];
}

/** How a space's panes are arranged. Each of them is in exactly one group, and no group is empty. */
export interface Layout {
  spaceId: string;
  /** Grows with each change, so that a window can tell an echo of its own older change from news. */
  revision: number;
  root: LayoutNode | null;
  /** The panes that have been active, latest first. The first is the active one. */
  recentPaneIds: string[];
}

export function groupsOf(node: LayoutNode | null): TabGroup[] {
  if (!node) return [];
  return 'children' in node ? node.children.flatMap(groupsOf) : [node];
}

export function paneIdsOf(node: LayoutNode | null): string[] {
  return groupsOf(node).flatMap((group) => group.paneIds);
}

/** The same picture with no empty group, no split of one, no split inside one of its direction, and shares that sum to 1. */
export function tidy(node: LayoutNode): LayoutNode | null {
  if (!('children' in node)) return node.paneIds.length > 0 ? node : null;
  const children = node.children.flatMap((each) => {
    const child = tidy(each);
    if (!child) return [];
    if (!('children' in child) || child.direction !== node.direction) return [child];
    return child.children.map((inner) => ({ ...inner, size: inner.size * child.size }));
  });
  if (children.length <= 1) return children[0] ? { ...children[0], size: node.size } : null;
  const total = children.reduce((sum, child) => sum + child.size, 0);
  return { ...node, children: children.map((child) => ({ ...child, size: child.size / total })) };
}
