export interface Space {
  spaceId: string;
  name: string;
  projectId: string | null;
  position: number;
}

/** Where a new pane goes: with the editors, in a split beside them, or in the strip below. */
export type Placement = 'main' | 'beside' | 'bottom';

/** A tab in a space. The feature named by `kind` draws it, and `key` says what it shows: a path or an id. */
export interface Pane {
  paneId: string;
  spaceId: string;
  kind: string;
  key: string;
  title: string;
  params: Record<string, unknown>;
  placement: Placement;
}
