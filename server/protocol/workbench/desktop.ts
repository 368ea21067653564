import type { Box } from '../browser/browser-stream.ts';

/**
 * The wrapper's stream carries CDP for each profile in use, as the text `<serial>:<profileId> <JSON>`. What is too
 * large for one message comes from the wrapper in binary pieces, ended by an empty text message.
 */
export function splitLine(line: string): { channel: string; json: string } {
  const gap = line.indexOf(' ');
  return { channel: line.slice(0, gap), json: line.slice(gap + 1) };
}

/** The server's first message: tabs that wake from now on are the wrapper's. */
export const HOSTING = 'hosting';

/** An event of a page's CDP session: the user has pressed a key or a button in its native view. */
export const USER_ACTED = 'Berth.userActed';

/** A tab whose page is a view of the desktop app. */
export interface DesktopView {
  tabId: string;
  targetId: string;
}

export interface ViewPlace {
  targetId: string;
  /** In the workbench's CSS pixels. Null while the view gives way. */
  box: Box | null;
  hasKeyboard: boolean;
}

export type Chord = Record<'key' | 'code', string> & Record<'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey', boolean>;

export type DesktopEvent =
  | { type: 'command'; id: string }
  | { type: 'space'; spaceId: string }
  /** The point is measured from the view's corner. */
  | { type: 'pressed'; targetId: string; x: number; y: number }
  /** The page asked the user to stay, and was not left. */
  | { type: 'stayed'; targetId: string }
  | { type: 'chord'; targetId: string; chord: Chord };

/** What the wrapper's preload script gives the workbench, as `berthDesktop`. */
export interface DesktopBridge {
  placeView(place: ViewPlace): void;
  chooseFolder(): Promise<string | undefined>;
  /** Returns a function that stops it. */
  listen(listener: (event: DesktopEvent) => void): () => void;
}
