import { isDeepStrictEqual } from 'node:util';
import { type Emulation, NO_EMULATION } from '../../../protocol/browser/browser.ts';
import { type FrameSession, ignore, type LivePage } from '../tabs/live-page.ts';
import { Cast, type Viewport } from './cast.ts';
import { Companion } from './companion.ts';
import { emulate, metricsOf, UNSEEN, type View } from './emulation.ts';

export interface ScreenSettings {
  view: View;
  zoom: number;
  emulation: Emulation;
}

/** A page's size and emulation, and what shows it. A page that nobody looks at pays for no picture and no script. */
export class Screen {
  /** Settles when the latest settings have reached the page. */
  applied: Promise<unknown> = Promise.resolve();
  private shown: { cast: Cast; companion: Companion } | undefined;

  constructor(
    readonly page: LivePage,
    private settings: ScreenSettings,
  ) {
    void this.resize();
    this.install(page.main);
    // A screenshot that a navigation cuts short may leave the view at the picture's size.
    page.cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId || !page.isTakingScreenshot()) return;
      void page.afterScreenshots(() => {
        page.cdp.send('Emulation.clearDeviceMetricsOverride').catch(ignore);
        return this.resize();
      });
    });
  }

  show(): { cast: Cast; companion: Companion } {
    this.shown ??= { cast: new Cast(this.page, this.viewport()), companion: new Companion(this.page) };
    return this.shown;
  }

  install(session: FrameSession): void {
    if (!isSameEmulation(this.settings, { view: UNSEEN, emulation: NO_EMULATION })) void this.emulate(session);
    this.shown?.companion.install(session);
  }

  update(changes: Partial<ScreenSettings>): void {
    const before = this.settings;
    const metrics = this.metrics();
    this.settings = { ...before, ...changes };
    const sent = isSameEmulation(before, this.settings) ? [] : this.page.sessions().map((each) => this.emulate(each));
    // A screenshot puts back the size that it found, so a new one waits for it.
    if (!isDeepStrictEqual(metrics, this.metrics())) sent.push(this.page.afterScreenshots(() => this.resize()));
    if (sent.length > 0) this.applied = Promise.all(sent);
  }

  private metrics(): ReturnType<typeof metricsOf> {
    return metricsOf(this.settings.view, this.settings.zoom, this.settings.emulation);
  }

  private viewport(): Viewport {
    const { width, height } = this.metrics();
    return { width, height, zoom: this.settings.emulation.device ? 1 : this.settings.zoom };
  }

  private resize(): Promise<unknown> {
    const sent = this.page.cdp.send('Emulation.setDeviceMetricsOverride', this.metrics()).catch(ignore);
    this.shown?.cast.resize(this.viewport());
    return sent;
  }

  private emulate({ cdp }: FrameSession): Promise<unknown> {
    return emulate(cdp, this.settings.emulation, this.settings.view, this.page.jar.engine.version.userAgent);
  }
}

function isSameEmulation(a: Omit<ScreenSettings, 'zoom'>, b: Omit<ScreenSettings, 'zoom'>): boolean {
  return a.view.prefersDark === b.view.prefersDark && isDeepStrictEqual(a.emulation, b.emulation);
}
