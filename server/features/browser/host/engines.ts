import { type Core, Emitter, type Setting } from '../../../core/index.ts';
import { DEFAULT_PROFILE } from '../../../protocol/browser/browser.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Engine } from './engine.ts';
import type { BrowserHost } from './host.ts';

/** After this many crashes within the window, Chromium is left stopped until the window has passed or the user asks. */
const MAX_CRASHES = 3;
const CRASH_WINDOW_MS = 60_000;

/** A cookie jar: a profile's own, or one in memory. */
export interface Jar {
  engine: Engine;
  profileId: string;
  /** Undefined for the browser's default context. */
  browserContextId: string | undefined;
  /** The name of an in-memory jar. */
  context: string | null;
}

export function stopping(): ToolError {
  return new ToolError('SHUTTING_DOWN', 'Berth is stopping. Start it again, then retry.');
}

/** The running browsers, one for each profile in use. Each starts on first need. */
export class Engines {
  readonly started = new Emitter<Engine>();
  readonly discarded = new Emitter<Pick<Jar, 'profileId' | 'context'>>();
  /** Steps that prepare a jar before its first page. */
  readonly jarSteps: ((jar: Jar) => Promise<unknown>)[] = [];
  /** Steps that free the running browsers' profiles for a guest. */
  readonly guestSteps: (() => Promise<unknown>)[] = [];
  private guest: BrowserHost | undefined;
  private readonly engines = new Map<string, Promise<Engine>>();
  private readonly jars = new Map<string, Promise<Jar>>();
  private crashes: number[] = [];
  private isClosed = false;

  constructor(
    private readonly core: Core,
    private readonly remoteUrl: Setting<string>,
  ) {
    remoteUrl.changed.on(() => void this.stopAll());
  }

  get remoteAddress(): string | undefined {
    return process.env.BERTH_BROWSER_URL || this.remoteUrl.get() || undefined;
  }

  /** Whether Chromium sees the server's files. */
  get isOnThisMachine(): boolean {
    return /^\w+:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/.test(this.remoteAddress ?? 'ws://localhost/');
  }

  async jar(profileId: string, context: string | null): Promise<Jar> {
    const engine = await this.engine(profileId);
    return remember(this.jars, `${profileId} ${context ?? ''}`, engine, async () => {
      // A shared browser has one profile on disk, so the others live in memory.
      const isApart = context !== null || (engine.hosted.isShared && profileId !== DEFAULT_PROFILE);
      const made = isApart
        ? await engine.cdp.send('Target.createBrowserContext', { disposeOnDetach: true })
        : undefined;
      const jar = { engine, profileId, browserContextId: made?.browserContextId, context };
      await Promise.all(this.jarSteps.map((step) => step(jar)));
      return jar;
    });
  }

  openJars(): Promise<Jar[]> {
    return fulfilled(this.jars.values());
  }

  running(): Promise<Engine[]> {
    return fulfilled(this.engines.values());
  }

  /** Throws away an in-memory jar, with its cookies and storage. */
  async discard(profileId: string, context: string): Promise<void> {
    const key = `${profileId} ${context}`;
    const opening = this.jars.get(key);
    this.jars.delete(key);
    this.discarded.emit({ profileId, context });
    const { engine, browserContextId } = (await opening?.catch(() => undefined)) ?? {};
    if (browserContextId) await engine?.cdp.send('Target.disposeBrowserContext', { browserContextId }).catch(() => {});
  }

  /** Starts browsers on this host from now on, in place of the server's own Chromium. */
  async welcome(guest: BrowserHost): Promise<void> {
    this.guest = guest;
    if (!this.remoteAddress) await Promise.all(this.guestSteps.map((step) => step()));
  }

  dismissGuest(): void {
    this.guest = undefined;
  }

  forgiveCrashes(): void {
    this.crashes = [];
  }

  async stop(profileId: string): Promise<void> {
    await (await this.engines.get(profileId)?.catch(() => undefined))?.close();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.stopAll();
  }

  private async stopAll(): Promise<void> {
    await Promise.all([...this.engines.keys()].map((profileId) => this.stop(profileId)));
  }

  private engine(profileId: string): Promise<Engine> {
    return remember(this.engines, profileId, undefined, async (forget) => {
      if (this.isClosed) throw stopping();
      this.crashes = this.crashes.filter((at) => Date.now() - at < CRASH_WINDOW_MS);
      if (this.crashes.length >= MAX_CRASHES) {
        const message = `Chromium ended ${MAX_CRASHES} times within a minute, so it is left stopped. Check the machine's memory, then wait a minute or reload the tab.`;
        throw new ToolError('LIMIT_EXCEEDED', message);
      }
      const [{ Engine }, host] = await Promise.all([import('./engine.ts'), this.host()]);
      const engine = await Engine.start(await host.connect(profileId));
      engine.ended.on(({ wasAsked }) => {
        forget();
        if (wasAsked) return;
        this.crashes.push(Date.now());
        this.core.log.warn({ profileId }, 'Chromium ended unexpectedly');
      });
      this.started.emit(engine);
      await engine.watchPages();
      return engine;
    });
  }

  private async host(): Promise<BrowserHost> {
    const address = this.remoteAddress;
    if (address) return new (await import('./remote-host.ts')).RemoteHost(address);
    if (this.guest) return this.guest;
    const { ChromiumHost } = await import('./chromium-host.ts');
    return new ChromiumHost(this.core.children, (profileId) => this.core.paths.folder('profiles', profileId));
  }
}

/** Makes a value once, and again after it has failed or its engine has ended. */
function remember<Value>(
  known: Map<string, Promise<Value>>,
  key: string,
  engine: Engine | undefined,
  make: (forget: () => void) => Promise<Value>,
): Promise<Value> {
  const existing = known.get(key);
  if (existing) return existing;
  const forget = (): void => void (known.get(key) === making && known.delete(key));
  const making: Promise<Value> = make(forget);
  known.set(key, making);
  making.catch(forget);
  engine?.ended.on(forget);
  return making;
}

async function fulfilled<Value>(promises: Iterable<Promise<Value>>): Promise<Value[]> {
  return (await Promise.allSettled(promises)).flatMap((each) => (each.status === 'fulfilled' ? [each.value] : []));
}
