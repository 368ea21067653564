import type { Pane, Space } from '@protocol/spaces.ts';
import { create } from 'zustand';
import type { CommandContext } from '../contributions.ts';

/** What was last asked of a pane or a view. */
export interface Request {
  reveal?: Record<string, unknown> | undefined;
  focusRequest: number;
}

export interface ShellState {
  /** In the rail's order. Undefined until they are loaded. */
  spaces: Space[] | undefined;
  /** The one that this window shows. */
  space: Space | undefined;
  panes: Pane[];
  activePaneId: string | undefined;
  /** By pane id or view id. */
  requests: Record<string, Request>;
  viewId: string | undefined;
  isSidebarOpen: boolean;
  /** What the palette starts with, while it is open. */
  palette: string | undefined;
}

export const useShell = create<ShellState>(() => ({
  spaces: undefined,
  space: undefined,
  panes: [],
  activePaneId: undefined,
  requests: {},
  viewId: undefined,
  isSidebarOpen: true,
  palette: undefined,
}));

export interface RequestOptions {
  reveal?: Record<string, unknown> | undefined;
  /** Whether it takes the keyboard. True by default. */
  focus?: boolean | undefined;
}

export function request(id: string, { reveal, focus = true }: RequestOptions): void {
  useShell.setState(({ requests }) => {
    const { focusRequest = 0, reveal: before } = requests[id] ?? {};
    const next = { reveal: reveal ? { ...reveal } : before, focusRequest: focusRequest + Number(focus) };
    return { requests: { ...requests, [id]: next } };
  });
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

export function usePanes(): Pane[] {
  return useShell((state) => state.panes);
}

export function useActivePane(): Pane | undefined {
  return useShell(activePaneOf);
}

export function showView(viewId: string, options: RequestOptions = {}): void {
  useShell.setState({ viewId, isSidebarOpen: true });
  request(viewId, options);
}

/** Opens the palette: `>` lists commands, a source's prefix that source, and no prefix everything. */
export function showPalette(query = ''): void {
  useShell.setState({ palette: query });
}
