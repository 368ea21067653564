import type { Caller } from '../caller.ts';

export const BROWSER_PANE = 'browser';
export const DEVTOOLS_PANE = 'devtools';
export const DEFAULT_PROFILE = 'default';
export const BLANK_URL = 'about:blank';

export interface Profile {
  profileId: string;
  name: string;
  /** The spaces that name it. All others use the default profile. */
  spaceIds: string[];
}

export interface PageDialog {
  type: 'alert' | 'confirm' | 'prompt' | 'beforeunload';
  message: string;
  defaultText: string;
  /** The frame that asks. */
  url: string;
}

/** Why a tab shows no page. `detail` is Chromium's error code, or what to do about a missing browser. */
export interface TabFailure {
  kind: 'refused' | 'certificate' | 'network' | 'blocked' | 'crashed' | 'no-browser';
  detail: string;
}

export const DEVICES = {
  'iphone-se': { label: 'iPhone SE', width: 375, height: 667, scale: 2, system: 'iPhone' },
  'iphone-15': { label: 'iPhone 15', width: 393, height: 852, scale: 3, system: 'iPhone' },
  'pixel-8': { label: 'Pixel 8', width: 412, height: 915, scale: 2.625, system: 'Android' },
  'ipad-air': { label: 'iPad Air', width: 820, height: 1180, scale: 2, system: 'iPad' },
  laptop: { label: 'Laptop', width: 1366, height: 768, scale: 1, system: null },
  desktop: { label: 'Desktop', width: 1920, height: 1080, scale: 1, system: null },
} as const;
export type DeviceName = keyof typeof DEVICES;

export const NETWORKS = ['online', 'fast-4g', 'slow-4g', '3g', 'offline'] as const;
export const COLOR_SCHEMES = ['system', 'light', 'dark'] as const;

export interface Emulation {
  device: DeviceName | null;
  landscape: boolean;
  colorScheme: (typeof COLOR_SCHEMES)[number];
  network: (typeof NETWORKS)[number];
}

export const NO_EMULATION: Emulation = { device: null, landscape: false, colorScheme: 'system', network: 'online' };

export const SITE_PERMISSIONS = [
  'camera',
  'microphone',
  'geolocation',
  'notifications',
  'clipboard-read',
  'midi',
] as const;
export type SitePermission = (typeof SITE_PERMISSIONS)[number];

export interface Tab {
  tabId: string;
  spaceId: string;
  projectId: string | null;
  profileId: string;
  /** Names an in-memory cookie jar that has none of the profile's logins. Such a tab is never stored. */
  context: string | null;
  isPrivate: boolean;
  url: string;
  title: string;
  /** A `data:` URL. */
  favicon: string | null;
  /** The tab whose page opened this one. */
  openerId: string | null;
  openedBy: Pick<Caller, 'kind' | 'id' | 'name'>;
  pinned: boolean;
  folder: string | null;
  createdAt: number;
  /** Whether Chromium holds a page for it. */
  isAwake: boolean;
  /** From 0 to 1 while it loads. */
  progress: number | null;
  canGoBack: boolean;
  canGoForward: boolean;
  failure: TabFailure | null;
  isHung: boolean;
  dialog: PageDialog | null;
  fileChooser: { multiple: boolean } | null;
  signIn: { origin: string; realm: string } | null;
  blockedPopup: string | null;
  /** Console errors since the page loaded. */
  errorCount: number;
  zoom: number;
  emulation: Emulation;
  /** How many steps have been recorded, while recording. */
  recordedSteps: number | null;
}

export interface StackFrame {
  name: string;
  url: string;
  /** Both count from 1. */
  line: number;
  column: number;
}

export interface ConsoleEntry {
  /** Grows with each entry, across both logs of all tabs. */
  id: number;
  tabId: string;
  at: number;
  level: 'debug' | 'log' | 'warning' | 'error';
  text: string;
  /** Of the frame that logged it. */
  origin: string;
  stack: StackFrame[];
}

export interface RequestEntry {
  id: number;
  tabId: string;
  at: number;
  method: string;
  url: string;
  /** Chromium's resource type: `Document`, `Fetch`, `Script`, … */
  type: string;
  /** Of the document that asked. */
  origin: string;
  status: number | null;
  mimeType: string | null;
  error: string | null;
  bytes: number;
  /** Null until it has ended. */
  durationMs: number | null;
}

export interface Download {
  downloadId: string;
  tabId: string;
  url: string;
  name: string;
  state: 'running' | 'done' | 'cancelled';
  receivedBytes: number;
  /** Zero when the server does not say. */
  totalBytes: number;
}

/** A recording takes no step after this many. */
export const MAX_RECORDED_STEPS = 2000;

/** Each binary message of a tab's stream starts with its kind (1 byte), then the viewport's width and height (2 each). */
export const FRAME_HEADER_BYTES = 5;
/** A sharp picture comes in parts, so that a fast one can overtake it. */
export const FRAME_KINDS = { fast: 0, sharpPart: 1, sharpEnd: 2 } as const;

/** A line of a project's file. */
export interface SourcePlace {
  path: string;
  line: number;
  column: number;
}

export interface PickedElement {
  url: string;
  /** As in `button#save.primary`. */
  label: string;
  selector: string;
  html: string;
  /** The computed styles that say something. */
  styles: Record<string, string>;
  component: string | null;
  source: SourcePlace | null;
  /** A PNG in base64, cropped to the element. */
  screenshot: string | null;
}
