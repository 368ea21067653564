import type { Layout } from '@protocol/workbench/layout.ts';
import type { Pane, Space } from '@protocol/workbench/spaces.ts';
import type { DockviewApi } from 'dockview-react';
import { create } from 'zustand';
import type { CommandContext } from '../contributions.ts';

export interface ShellState {
  /** In the rail's order. Undefined until they are loaded. */
  spaces: Space[] | undefined;
  /** The one that this window shows. */
  space: Space | undefined;
  panes: Pane[];
  /** Undefined while loading. It always holds exactly `panes`. */
  layout: Layout | undefined;
  activePaneId: string | undefined;
  /** Set once the code that draws the panes has loaded. */
  dock: DockviewApi | undefined;
  /** What each pane or view, by its id, was last asked to show. */
  reveals: Record<string, Record<string, unknown>>;
  /** The pane or view that was last asked to take the keyboard. */
  focus: { id: string; request: number } | undefined;
  /** What the palette starts with, while it is open. */
  palette: string | undefined;
}

export const useShell = create<ShellState>(() => ({
  spaces: undefined,
  space: undefined,
  panes: [],
  layout: undefined,
  activePaneId: undefined,
  dock: undefined,
  reveals: {},
  focus: undefined,
  palette: undefined,
}));

export interface RequestOptions {
  reveal?: Record<string, unknown> | undefined;
  /** Whether it takes the keyboard. True by default. */
  focus?: boolean | undefined;
}

let lastRequest = 0;

export function request(id: string, { reveal, focus = true }: RequestOptions = {}): void {
  if (reveal) useShell.setState(({ reveals }) => ({ reveals: { ...reveals, [id]: { ...reveal } } }));
  if (focus) useShell.setState({ focus: { id, request: ++lastRequest } });
}

/** Once the user has turned elsewhere, a pane that is slow to load must not take the keyboard back. */
export function dropFocusRequest(): void {
  if (useShell.getState().focus) useShell.setState({ focus: undefined });
}

const activePaneOf = ({ panes, activePaneId }: ShellState): Pane | undefined =>
  panes.find((pane) => pane.paneId === activePaneId);

/** The space, project and active pane of this window, outside React. */
export function currentContext(): CommandContext {
  const state = useShell.getState();
  return { spaceId: state.space?.spaceId, projectId: state.space?.projectId ?? null, activePane: activePaneOf(state) };
}

export function currentPanes(): Pane[] {
  return useShell.getState().panes;
}

export function useSpace(): Space | undefined {
  return useShell((state) => state.space);
}

export function useProjectId(): string | null {
  return useShell((state) => state.space?.projectId ?? null);
}

export function usePane(paneId: string): Pane | undefined {
  return useShell(({ panes }) => panes.find((pane) => pane.paneId === paneId));
}

export function useActivePane(): Pane | undefined {
  return useShell(activePaneOf);
}

/** Opens the palette: `>` lists commands, a source's prefix that source, and no prefix everything. */
export function showPalette(query = ''): void {
  useShell.setState({ palette: query, focus: undefined });
}
