// What the wrapper decides, free of Electron.
import type { Box } from '../server/protocol/browser/browser-stream.ts';

/** For the workbench and for tabs alike. */
export const CONFINED = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  nodeIntegrationInSubFrames: false,
  nodeIntegrationInWorker: false,
  webviewTag: false,
  spellcheck: false,
} as const;

const DEVICES: Record<string, string> = { video: 'camera', audio: 'microphone' };

/** The permissions of one cookie jar. All are denied but those that the user gave to a site. */
export class Permissions {
  private readonly granted = new Set<string>();

  set(name: string, isGranted: boolean, origin: string | undefined): void {
    if (isGranted && origin) this.granted.add(`${origin} ${name}`);
    else this.granted.delete(`${origin} ${name}`);
  }

  /** `permission` is Electron's name, and `mediaTypes` the devices that `media` stands for. */
  allows(url: string, permission: string, mediaTypes: (string | undefined)[] = []): boolean {
    const origin = URL.parse(url)?.origin;
    // Chrome lets any page fill the clipboard after a click.
    if (permission === 'clipboard-sanitized-write') return true;
    const names = permission === 'media' ? mediaTypes.map((type) => DEVICES[type ?? '']) : [permission];
    return names.length > 0 && names.every((name) => this.granted.has(`${origin} ${name}`));
  }
}

/** Whether an address is the workbench's page. Users' files and plugins have the same origin, under `/content/`. */
export function isWorkbench(url: string, origin: string): boolean {
  const parsed = URL.parse(url);
  return parsed?.origin === origin && parsed.pathname === '/';
}

/** A box in the workbench's CSS pixels, in the whole pixels of its window. */
export function boundsOf({ x, y, width, height }: Box, zoom: number): Box {
  const [left = 0, top = 0, right = 0, bottom = 0] = [x, y, x + width, y + height].map((edge) =>
    Math.round(edge * zoom),
  );
  return { x: left, y: top, width: right - left, height: bottom - top };
}
