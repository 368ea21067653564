import type { ChildProcess, SpawnOptions } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { type ConnectionTransport, defaultArgs } from 'puppeteer-core';
import { BLANK_URL } from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';
import { diagnose } from './diagnose.ts';
import { findChromium } from './find-chromium.ts';
import type { BrowserHost, HostedBrowser } from './host.ts';
import { setPreferences } from './preferences.ts';

/** Time for Chromium to write its cookies and storage before it is ended by force. */
const EXIT_GRACE_MS = 5000;
const KEPT_OUTPUT_CHARACTERS = 8000;

/** Puppeteer's defaults that would make a tab unlike a person's browser. */
const UNWANTED = new Set(['--disable-popup-blocking', '--hide-scrollbars', BLANK_URL]);

const DISABLED_FEATURES = [
  // A page that comes back from it skips what is done for each new document.
  'BackForwardCache',
  // Each costs about 10 ms, on every click and on every navigation.
  'DeferRendererTasksAfterInput',
  'RenderDocument',
  // Background networking.
  'AutofillServerCommunication',
  'NetworkTimeServiceQuerying',
  // Each studies every page, for the sake of what only Chromium's own window would show.
  'LensOverlay',
  'SegmentationPlatform',
  // Renderers for parts of a window that nobody sees.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
];

function argumentsFor(userDataDir: string): string[] {
  const args = [
    '--remote-debugging-pipe',
    '--no-startup-window',
    '--no-default-browser-check',
    '--disable-component-update',
    '--disable-domain-reliability',
    '--no-pings',
    '--deny-permission-prompts',
    // The user's own wheel is smooth already, and each animated step would be a frame to send.
    '--disable-smooth-scrolling',
    // Nobody sees the window around a page, yet it is drawn. One that hid all of the page would stall its frames.
    '--window-size=800,200',
    '--animation-duration-scale=0',
    // A headless browser on a server finds no mouse, and would tell pages that they cannot be hovered.
    '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
    `--disable-features=${DISABLED_FEATURES.join()}`,
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  return defaultArgs({ headless: true, userDataDir, args }).filter((each) => !UNWANTED.has(each));
}

/** CDP over Chromium's pipes: JSON messages, each ended by a NUL. */
function pipeTransport(input: Writable, output: Readable): ConnectionTransport {
  const transport: ConnectionTransport = {
    send: (message) => {
      // Commands that are sent together, as a click's are, wake Chromium once.
      input.cork();
      input.write(`${message}\0`);
      queueMicrotask(() => input.uncork());
    },
    close: () => void input.end(),
  };
  let unfinished = '';
  input.on('error', () => {});
  output.setEncoding('utf8').on('error', () => {});
  output.on('close', () => transport.onclose?.());
  output.on('data', (chunk: string) => {
    const messages = chunk.split('\0');
    messages[0] = unfinished + messages[0];
    unfinished = messages.pop() ?? '';
    // One turn each, so that whoever awaits a reply runs before the next event is delivered.
    for (const message of messages) setImmediate(() => transport.onmessage?.(message));
  });
  return transport;
}

export interface Launcher {
  spawn(command: string, args: readonly string[], options: SpawnOptions): ChildProcess;
  end(pid: number, graceMs?: number): Promise<void>;
}

/** A headless Chromium for each profile, driven over a pipe, so that no debugging port is open. */
export class ChromiumHost implements BrowserHost {
  constructor(
    private readonly launcher: Launcher,
    private readonly folderOf: (profileId: string) => string,
  ) {}

  async connect(profileId: string): Promise<HostedBrowser> {
    const found = findChromium();
    if ('problem' in found) throw new ToolError('TOOL_FAILED', found.problem);
    const folder = this.folderOf(profileId);
    await setPreferences(folder);
    const child = this.launcher.spawn(found.path, argumentsFor(folder), {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    });
    let output = '';
    const note = (text: unknown): void => {
      output = (output + String(text)).slice(-KEPT_OUTPUT_CHARACTERS);
    };
    child.on('error', note).stderr?.on('data', note);
    const exited = new Promise<unknown>((resolve) => child.once('exit', resolve).once('error', resolve));
    const release = async (): Promise<void> => {
      const timer = setTimeout(() => child.pid && this.launcher.end(child.pid), EXIT_GRACE_MS);
      await exited;
      clearTimeout(timer);
    };
    return {
      transport: pipeTransport(child.stdio[3] as Writable, child.stdio[4] as Readable),
      isShared: false,
      pid: child.pid,
      abandon: () => child.pid && this.launcher.end(child.pid, 0),
      release,
      explainFailure: () => release().then(() => diagnose(found.path, output)),
    };
  }
}
