import { isDeepStrictEqual } from 'node:util';
import { BLANK_URL } from '../../../protocol/browser.ts';
import { PageStep, type Recording, type Step } from '../../../protocol/browser-develop.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Browser } from '../browser.ts';
import source from '../page/develop/recorder.ts?script';
import type { LivePage } from '../tabs/live-page.ts';
import { World } from '../tabs/world.ts';

export const MAX_STEPS = 2000;

/** Adds a step, folding it into the ones before where it only continues them. */
export function addStep(steps: Step[], step: Step): void {
  const last = steps.at(-1);
  const isSameTarget = last && 'target' in last && 'target' in step && last.target.css === step.target.css;
  const replaces =
    (isSameTarget && last.action === step.action && (step.action === 'fill' || step.action === 'select')) ||
    (isSameTarget && last.action === 'click' && step.action === 'doubleClick') ||
    (last?.action === 'expectUrl' && step.action === 'expectUrl') ||
    (step.action === 'goto' && isDeepStrictEqual(last, step));
  if (replaces) steps.pop();
  if (steps.length < MAX_STEPS) steps.push(step);
}

/** Records what is done in a tab from the page's own input events, so a person's steps and an agent's are alike. */
export class Recorder {
  private readonly recordings = new Map<string, Recording>();
  private readonly worlds = new WeakMap<LivePage, World>();

  constructor(private readonly browser: Browser) {
    browser.attached.on((session) => {
      if (this.worlds.has(session.page) || this.isRecording(session.page.tabId))
        void this.worldOf(session.page).install(session);
    });
    browser.events.on(({ type, tabId }) => type === 'closed' && this.recordings.delete(tabId));
  }

  async start(page: LivePage): Promise<void> {
    const { tabId, cdp } = page;
    await Promise.all(page.sessions().map((session) => this.worldOf(page).install(session)));
    const { cssVisualViewport: size } = await cdp.send('Page.getLayoutMetrics');
    const viewport = { width: Math.round(size.clientWidth), height: Math.round(size.clientHeight) };
    const { url } = this.browser.tab(tabId);
    this.recordings.set(tabId, { viewport, steps: url === BLANK_URL ? [] : [{ action: 'goto', url }] });
    this.browser.tabs.update(tabId, { recordedSteps: this.get(tabId).steps.length });
  }

  /** Ends the recording with a check of where the tab is now. */
  stop(tabId: string): Recording {
    const { url, title } = this.browser.tab(tabId);
    this.add(tabId, { action: 'expectUrl', url });
    if (title) this.add(tabId, { action: 'expectTitle', title });
    this.browser.tabs.update(tabId, { recordedSteps: null });
    return this.get(tabId);
  }

  get(tabId: string): Recording {
    const recording = this.recordings.get(tabId);
    if (!recording) throw new ToolError('CONFLICT', 'Nothing has been recorded in this tab. Start a recording first.');
    return recording;
  }

  private isRecording(tabId: string): boolean {
    return typeof this.browser.tabs.all.get(tabId)?.recordedSteps === 'number';
  }

  private add(tabId: string, step: Step): void {
    if (!this.isRecording(tabId)) return;
    const { steps } = this.get(tabId);
    addStep(steps, step);
    this.browser.tabs.update(tabId, { recordedSteps: steps.length });
  }

  private worldOf(page: LivePage): World {
    const world = this.worlds.get(page) ?? this.follow(page);
    this.worlds.set(page, world);
    return world;
  }

  private follow({ cdp, tabId, frameId: mainFrameId }: LivePage): World {
    const world = new World('berthRecorder', source);
    world.reported.on(({ message }) => {
      const step = PageStep.safeParse(message).data;
      if (step) this.add(tabId, step.action === 'fill' ? this.withoutSecret(tabId, step) : step);
    });
    let askedUrl: string | undefined;
    cdp.on('Page.frameRequestedNavigation', ({ frameId, url }) => {
      if (frameId === mainFrameId) askedUrl = url;
    });
    cdp.on('Page.frameStartedNavigating', ({ frameId, url }) => {
      // What the page asked for follows from the steps. All else came from the address bar, a button or a tool.
      if (frameId === mainFrameId && url !== askedUrl) this.add(tabId, { action: 'goto', url });
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return;
      if (askedUrl) this.add(tabId, { action: 'expectUrl', url: frame.url });
      askedUrl = undefined;
    });
    cdp.on('Page.javascriptDialogClosed', ({ result, userInput }) =>
      this.add(tabId, { action: 'dialog', accept: result, text: userInput }),
    );
    return world;
  }

  /** A dev server's password is part of its test. Any other site's is never kept. */
  private withoutSecret(tabId: string, step: Extract<Step, { action: 'fill' }>): Step {
    const host = URL.parse(step.target.frame ?? this.browser.tabs.all.get(tabId)?.url ?? '')?.hostname ?? '';
    if (!step.isSecret || /^(localhost|127\.0\.0\.1|\[::1\])$|\.(localhost|test)$/.test(host))
      return { ...step, isSecret: false };
    return { ...step, text: '' };
  }
}
