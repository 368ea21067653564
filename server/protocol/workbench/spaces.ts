export const SPACE_COLORS = ['blue', 'purple', 'green', 'orange', 'pink', 'cyan', 'yellow', 'red'] as const;

export type SpaceColor = (typeof SPACE_COLORS)[number];

export interface Space {
  spaceId: string;
  name: string;
  color: SpaceColor;
  projectId: string | null;
  position: number;
  /** When a window last switched to it, in milliseconds since 1970. */
  shownAt: number;
}

export const PLACEMENTS = ['main', 'beside', 'bottom'] as const;

/** Where a new pane goes: with the editors, in a split beside them, or in the strip below. */
export type Placement = (typeof PLACEMENTS)[number];

/** A tab in a space. The feature named by `kind` draws it, and `key` says what it shows: a path or an id. */
export interface Pane {
  paneId: string;
  spaceId: string;
  kind: string;
  key: string;
  title: string;
  params: Record<string, unknown>;
  placement: Placement;
  isPinned: boolean;
  /** A preview gives way to the next preview in its space. */
  isPreview: boolean;
}

/** Asks the windows that show a space to give a pane the keyboard, or to show something in it. */
export interface PaneCue {
  paneId: string;
  focus: boolean;
  reveal?: Record<string, unknown> | undefined;
}

export function lastShown(spaces: readonly Space[]): Space | undefined {
  return spaces.toSorted((first, second) => second.shownAt - first.shownAt)[0];
}
