import type { Result } from 'axe-core';
import type { CdpApi } from 'berth-ide/plugin';

export interface Report {
  violations: Result[];
  passed: number;
  /** How many rules need a person's judgement. */
  undecided: number;
}

interface Evaluated {
  result: { value?: unknown; objectId?: string };
  exceptionDetails?: { text: string; exception?: { description?: string } };
}

const HIGHLIGHT = {
  showInfo: true,
  showAccessibilityInfo: true,
  contentColor: { r: 37, g: 99, b: 235, a: 0.35 },
  paddingColor: { r: 37, g: 99, b: 235, a: 0.2 },
  borderColor: { r: 37, g: 99, b: 235, a: 0.8 },
};

/** axe-core as it is published, with its notice. */
const axeSource = fetch('axe.min.js').then((response) => response.text());

/** Runs in the page. A step of `path` after the first is inside a shadow root. */
function reveal(path: string[]): Element | null | undefined {
  const element = path.reduce<Element | null | undefined>(
    (host, selector, depth) => (depth === 0 ? document : host?.shadowRoot)?.querySelector(selector),
    null,
  );
  element?.scrollIntoView({ block: 'center', inline: 'nearest' });
  return element;
}

/** A browser tab that this plugin has claimed. */
export class AuditedTab {
  constructor(
    private readonly cdp: CdpApi,
    readonly tabId: string,
  ) {}

  async audit(): Promise<Report> {
    await this.cdp.claim(this.tabId);
    // The shadowed `define` keeps axe from a page's AMD loader. The page's own `axe`, if any, is put back.
    const expression = `(async (define, own) => {
      ${await axeSource}
      ;const { axe } = window;
      if (own) window.axe = own; else delete window.axe;
      const { violations, passes, incomplete } = await axe.run(document, { iframes: false, resultTypes: ['violations'] });
      return { violations, passed: passes.length, undecided: incomplete.length };
    })(undefined, window.axe)`;
    return (await this.evaluate({ expression, awaitPromise: true, returnByValue: true })).value as Report;
  }

  async highlight(path: string[]): Promise<void> {
    const { cdp, tabId } = this;
    await cdp.claim(tabId);
    const { objectId } = await this.evaluate({ expression: `(${reveal})(${JSON.stringify(path)})` });
    if (!objectId) throw new Error('That element is no longer in the page. Audit it again.');
    await cdp.send(tabId, 'DOM.enable');
    await cdp.send(tabId, 'Overlay.enable');
    await cdp.send(tabId, 'Overlay.highlightNode', { objectId, highlightConfig: HIGHLIGHT });
  }

  /** The highlight goes with the claim. It fails only for a tab that is closed or another's by now. */
  release(): Promise<void> {
    return this.cdp.release(this.tabId).catch(() => {});
  }

  private async evaluate(params: object): Promise<Evaluated['result']> {
    const { result, exceptionDetails } = await this.cdp.send<Evaluated>(this.tabId, 'Runtime.evaluate', params);
    if (exceptionDetails)
      throw new Error(exceptionDetails.exception?.description?.split('\n')[0] ?? exceptionDetails.text);
    return result;
  }
}
