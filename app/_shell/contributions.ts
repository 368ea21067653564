import type { Pane } from '@protocol/workbench/spaces.ts';
import type { ComponentType, ReactNode } from 'react';
import type { Icon, MenuEntry, Tone } from '@/_ui/index.ts';

/** What a feature adds to the workbench. Any component may be `lazy`, and all but the smallest should be. */
export interface Feature {
  panes?: PaneKind[];
  views?: SidebarView[];
  commands?: Command[];
  paletteSources?: PaletteSource[];
  statusItems?: BarItem[];
  titleItems?: BarItem[];
  settingsPages?: Page[];
  debugSections?: Page[];
  welcomeActions?: WelcomeAction[];
  /** Drawn on the first-run page, under its actions: recent projects, templates. */
  welcomeSections?: ComponentType[];
  /** Mounted for as long as the workbench is: dialogs, permission cards, listeners that draw nothing. */
  overlays?: ComponentType[];
}

export interface PaneProps {
  pane: Pane;
  /** The project of the pane's space. */
  projectId: string | null;
  /** Whether it is on screen. A pane mounts when it is first shown, and stays mounted behind other tabs. */
  isVisible: boolean;
  /** Whether it is the pane that commands act on. */
  isActive: boolean;
  /** What the last `openPane` asked to show, such as a line. A new object each time; never stored. */
  reveal: Record<string, unknown> | undefined;
  /**
   * Changes each time the pane should take the keyboard, and is 0 until then: focus in an effect on it.
   * A pane that does nothing gets the focus on its `data-autofocus` element, or else on its frame.
   */
  focusRequest: number;
}

export interface TabState {
  title?: string | undefined;
  icon?: ReactNode;
  tooltip?: string | undefined;
  /** Shows the unsaved mark, and keeps a preview tab open. */
  isDirty?: boolean | undefined;
  /** Colours the title. */
  tone?: Tone | undefined;
  badge?: ReactNode;
}

export interface PaneKind {
  kind: string;
  icon: Icon;
  component: ComponentType<PaneProps>;
  /** A hook for the tab's live state. It runs for every tab, shown or not. */
  useTab?(pane: Pane, projectId: string | null): TabState;
  /** Asked before the user closes the pane or its space. False keeps it open. */
  confirmClose?(pane: Pane, projectId: string | null): boolean | Promise<boolean>;
  /** A second pane on the same thing, for Split to open. Without it, Split moves the tab. */
  duplicate?(pane: Pane): Pick<Pane, 'key' | 'title'> & Partial<Pick<Pane, 'params'>>;
  /** Entries for the tab's context menu. */
  tabMenu?(pane: Pane, projectId: string | null): MenuEntry[];
  /** How Reopen Closed Tab brings it back, where opening the same key again will not do. False: it cannot. */
  reopen?: false | ((pane: Pane, projectId: string | null) => unknown);
}

export interface SidebarView {
  id: string;
  title: string;
  icon: Icon;
  /** The lowest comes first, and is shown by default. */
  order: number;
  /** The shortcut of its command, `view.<id>`, which the shell adds. */
  keys?: string;
  /** Mounted on first use, and kept while the space is shown. It is drawn only in a space that has a project. */
  component: ComponentType<ViewProps>;
  /** Icon buttons for the view's header. */
  actions?: ComponentType<{ projectId: string }>;
  /** A hook for the count on its icon. */
  useBadge?(projectId: string): number | undefined;
}

export interface ViewProps extends Pick<PaneProps, 'isVisible' | 'reveal' | 'focusRequest'> {
  projectId: string;
}

export interface CommandContext {
  spaceId: string | undefined;
  projectId: string | null;
  activePane: Pane | undefined;
}

export interface Command {
  /** `<area>.<verb>`, as in `project.open`. */
  id: string;
  /** In sentence case, as in "Open folder…". */
  title: string;
  /** Shown before the title in the palette, as in "Git". */
  category?: string;
  icon?: Icon;
  /**
   * Default shortcuts, as in `Mod+Shift+F` or ``Ctrl+` ``; Mod is ⌘ on a Mac and Ctrl elsewhere. They work in every
   * pane, except that inside a `data-raw-keys` element (a terminal) Ctrl with a letter is left to that element.
   * A browser never gives up Mod+N, Mod+T, Mod+W or Ctrl+Tab.
   */
  keys?: string | string[];
  /** Whether it applies now. If not, it is left out of the palette and its shortcut passes through. */
  when?(context: CommandContext): boolean;
  /** Left out of the palette: it needs arguments. */
  isHidden?: boolean;
  /** Lists it in the "+" menu of each tab strip. */
  opensTab?: boolean;
  /** `args` are those of `runCommand`. A failure is shown. */
  run(context: CommandContext, args?: Record<string, unknown>): unknown;
}

export interface PaletteItem {
  id: string;
  label: string;
  detail?: string | undefined;
  icon?: ReactNode;
  hint?: ReactNode;
  run(): unknown;
}

export interface PaletteSource {
  id: string;
  /** The heading over its results, as in "Files". */
  title: string;
  /** Searched only when the query starts with this, as `@` or `#`. Without one, it answers plain queries. */
  prefix?: string;
  when?(context: CommandContext): boolean;
  /** The best matches, best first. The query comes without its prefix, and may be empty. */
  search?(query: string, context: CommandContext, signal: AbortSignal): Promise<PaletteItem[]>;
  /** The matches that are known without waiting. They show in the key's own frame, until `search` has answered. */
  atOnce?(query: string, context: CommandContext): PaletteItem[] | undefined;
}

export interface BarItem {
  id: string;
  /** In the status bar, `left` by default. Title-bar items are on the right. */
  side?: 'left' | 'right';
  order?: number;
  /** In the status bar, draw a `StatusItem`, or nothing. */
  component: ComponentType<{ projectId: string | null }>;
}

/** A page of Settings or of the debug panel. */
export interface Page {
  /** In Settings, the settings whose keys start with `<id>.` are drawn above the component. */
  id: string;
  title: string;
  icon: Icon;
  order?: number;
  /** More words by which a search finds it. */
  keywords?: string;
  /** In Settings, a column of `SettingsSection`s. In the debug panel, it fills the pane. */
  component?: ComponentType;
}

export interface WelcomeAction {
  title: string;
  description: string;
  icon: Icon;
  order?: number;
  command: string;
  args?: Record<string, unknown>;
}
