import { isDeepStrictEqual } from 'node:util';
import { BLANK_URL, MAX_RECORDED_STEPS } from '../../../protocol/browser/browser.ts';
import {
  FileContent,
  PageStep,
  type Recording,
  type Step,
  type Target,
} from '../../../protocol/browser/browser-develop.ts';
import { ToolError } from '../../../protocol/result.ts';
import type { Browser } from '../browser.ts';
import source from '../page/develop/recorder.ts?script';
import type { LivePage } from '../tabs/live-page.ts';
import { callInWorld, World } from '../tabs/world.ts';

/** Adds a step, folding it into the ones before where it only continues them. */
export function addStep(steps: Step[], step: Step): void {
  // Folding into a full recording would change a step by one that came after others which are missing.
  if (steps.length >= MAX_RECORDED_STEPS) return;
  const isOnTarget = (other: Step | undefined): boolean =>
    other !== undefined &&
    'target' in other &&
    'target' in step &&
    other.target.css === step.target.css &&
    other.popup === step.popup;
  if (step.action === 'doubleClick') {
    // Its two clicks came first, each with the hovers that it needed.
    const first = steps.flatMap((each, index) => (each.action === 'click' && isOnTarget(each) ? [index] : [])).at(-2);
    if (first !== undefined && steps.slice(first).every((each) => each.action === 'hover' || isOnTarget(each)))
      steps.length = first;
  }
  const last = steps.at(-1);
  const replaces =
    (isOnTarget(last) && last?.action === step.action && (step.action === 'fill' || step.action === 'select')) ||
    (last?.action === 'expectUrl' && step.action === 'expectUrl') ||
    (step.action === 'goto' && isDeepStrictEqual(last, step));
  if (replaces) steps.pop();
  steps.push(step);
}

/** Records what is done in a tab from the page's own input events, so a person's steps and an agent's are alike. */
export class Recorder {
  private readonly recordings = new Map<string, Recording>();
  private readonly worlds = new WeakMap<LivePage, World>();
  /** The popups that opened during a recording, each with the tab that is recorded. */
  private readonly popups = new Map<string, { tabId: string; popup: number }>();

  constructor(private readonly browser: Browser) {
    browser.attached.on((session) => {
      if (this.worlds.has(session.page) || this.isRecording(session.page.tabId))
        void this.worldOf(session.page).install(session);
    });
    browser.events.on((event) => {
      if (event.type === 'closed') this.forget(event.tabId);
      if (event.type !== 'popup' || !this.isRecording(event.tabId)) return;
      const { tabId } = this.ownerOf(event.tabId);
      const popup = [...this.popups.values()].filter((each) => each.tabId === tabId).length + 1;
      this.popups.set(event.popupId, { tabId, popup });
    });
  }

  async start(page: LivePage): Promise<void> {
    const { tabId, cdp } = page;
    await Promise.all(page.sessions().map((session) => this.worldOf(page).install(session)));
    const { cssVisualViewport: size } = await cdp.send('Page.getLayoutMetrics');
    const viewport = { width: Math.round(size.clientWidth), height: Math.round(size.clientHeight) };
    const { url } = this.browser.tab(tabId);
    this.forget(tabId);
    this.popups.delete(tabId);
    this.recordings.set(tabId, { viewport, steps: url === BLANK_URL ? [] : [{ action: 'goto', url }] });
    this.browser.tabs.update(tabId, { recordedSteps: this.get(tabId).steps.length });
    await this.tell(page, true);
  }

  /** Ends the recording with a check of where the tab is now. */
  stop(tabId: string): Recording {
    const { url, title } = this.browser.tab(tabId);
    this.add(tabId, { action: 'expectUrl', url });
    if (title) this.add(tabId, { action: 'expectTitle', title });
    this.browser.tabs.update(tabId, { recordedSteps: null });
    const page = this.browser.pages.live.get(tabId);
    if (page) void this.tell(page, false);
    return this.get(tabId);
  }

  get(tabId: string): Recording {
    const recording = this.recordings.get(tabId);
    if (!recording) throw new ToolError('CONFLICT', 'Nothing has been recorded in this tab. Start a recording first.');
    return recording;
  }

  private tell(page: LivePage, isOn: boolean): Promise<unknown> {
    const contexts = this.worlds.get(page)?.contextsOf(page.sessions()) ?? [];
    return Promise.all(contexts.map((context) => callInWorld(context, 'setRecording', isOn)));
  }

  private forget(tabId: string): void {
    if (!this.recordings.delete(tabId)) return;
    for (const [popupId, owner] of this.popups) if (owner.tabId === tabId) this.popups.delete(popupId);
  }

  private ownerOf(tabId: string): { tabId: string; popup?: number } {
    return this.popups.get(tabId) ?? { tabId };
  }

  private isRecording(tabId: string): boolean {
    return typeof this.browser.tabs.all.get(this.ownerOf(tabId).tabId)?.recordedSteps === 'number';
  }

  private add(fromId: string, step: Step): void {
    if (!this.isRecording(fromId)) return;
    const { tabId, popup } = this.ownerOf(fromId);
    // Where a popup goes follows from the steps, and it often closes before a test could look.
    if (popup && 'url' in step) return;
    const { steps } = this.get(tabId);
    addStep(steps, { ...step, popup });
    this.browser.tabs.update(tabId, { recordedSteps: steps.length });
  }

  private worldOf(page: LivePage): World {
    const known = this.worlds.get(page);
    if (known) return known;
    this.follow(page);
    return this.newWorld(page, 'berthRecorder');
  }

  private newWorld(page: LivePage, name: string): World {
    const world = new World(name, source);
    this.worlds.set(page, world);
    world.reported.on(({ message, ...context }) => {
      if (this.worlds.get(page) !== world || !this.isRecording(page.tabId))
        return void callInWorld(context, 'setRecording', false);
      const step = PageStep.safeParse(message).data;
      if (step) this.add(page.tabId, step.action === 'fill' ? this.withoutSecret(page.tabId, step) : step);
      else this.keepFile(page.tabId, message);
    });
    return world;
  }

  /** A file that was given to a dev server is part of its test. One for any other site is never kept. */
  private keepFile(tabId: string, message: unknown): void {
    const content = FileContent.safeParse(message).data;
    const step = this.get(this.ownerOf(tabId).tabId).steps.findLast((each) => each.action === 'upload');
    const file = step?.files.find(({ name }) => name === content?.name);
    if (step && file && this.isOnDevServer(tabId, step.target)) Object.assign(file, content);
  }

  private follow(page: LivePage): void {
    const { cdp, tabId, frameId: mainFrameId } = page;
    // A popup's first page takes over the window of its blank one, and the worlds made for that fall silent.
    if (page.opener && !page.hasCommitted) {
      cdp.once('Page.domContentEventFired', () => {
        const world = this.newWorld(page, 'berthPopupRecorder');
        for (const session of page.sessions()) void world.install(session);
      });
    }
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
  }

  /** A dev server's password is part of its test. Any other site's is never kept. */
  private withoutSecret(tabId: string, step: Extract<Step, { action: 'fill' }>): Step {
    return !step.isSecret || this.isOnDevServer(tabId, step.target)
      ? { ...step, isSecret: false }
      : { ...step, text: '' };
  }

  private isOnDevServer(tabId: string, { frame }: Target): boolean {
    const host = URL.parse(frame ?? this.browser.tabs.all.get(tabId)?.url ?? '')?.hostname ?? '';
    return /^(localhost|127\.0\.0\.1|\[::1\])$|\.(localhost|test)$/.test(host);
  }
}
