import type { CDPSession } from 'puppeteer-core';
import { type LivePage, TAB_WORLD } from '../../browser/index.ts';
import { SECRET_BINDING } from '../page/api.ts';
import sentinelSource from '../page/sentinel.ts?script';
import shimSource from '../page/shim/main.ts?script';
import type { Secrets } from '../trust/secrets.ts';
import { DocumentGone, PageDocument } from './document.ts';
import type { RefCounter } from './ref-counter.ts';

export interface Target {
  document: PageDocument;
  id: number;
}

/** The current document of each frame of a page. */
export class Documents {
  /** The unique id of the page's own world in its main frame. */
  pageWorld: string | undefined;
  private readonly byFrame = new Map<string, PageDocument>();

  constructor(
    private readonly page: LivePage,
    private readonly secrets: Secrets,
    private readonly refs: RefCounter,
  ) {
    page.frameDetached.on(({ cdp }) => this.forget((document) => document.cdp === cdp));
  }

  /** Sets a session up before its page runs a script. */
  follow(cdp: CDPSession): void {
    void Promise.allSettled([
      cdp.send('Runtime.addBinding', { name: SECRET_BINDING, executionContextName: TAB_WORLD }),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', {
        source: sentinelSource,
        worldName: TAB_WORLD,
        runImmediately: true,
      }),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: shimSource, runImmediately: true }),
    ]);
    cdp.on('Runtime.executionContextCreated', ({ context }) => {
      const frameId: string = context.auxData?.frameId;
      if (context.auxData?.isDefault && frameId === this.page.frameId) this.pageWorld = context.uniqueId;
      if (context.name === TAB_WORLD) this.byFrame.set(frameId, new PageDocument(cdp, frameId, context, this.refs));
    });
    cdp.on('Runtime.executionContextDestroyed', ({ executionContextUniqueId }) =>
      this.forget(({ context }) => context.uniqueId === executionContextUniqueId),
    );
    cdp.on('Runtime.executionContextsCleared', () => this.forget((document) => document.cdp === cdp));
    cdp.on(
      'Runtime.bindingCalled',
      ({ name, payload }) => name === SECRET_BINDING && this.secrets.note(JSON.parse(payload)),
    );
  }

  main(): Promise<PageDocument> {
    return this.ofFrame(this.page.frameId, this.page.cdp);
  }

  isCurrent(document: PageDocument): boolean {
    return this.byFrame.get(document.frameId) === document;
  }

  /** The document in a frame element. */
  async inside({ document, id }: Target): Promise<PageDocument> {
    let frameId = document.frameIds.get(id);
    if (!frameId || !this.byFrame.has(frameId)) {
      const { node } = await document.withElement(id, (objectId) =>
        document.cdp.send('DOM.describeNode', { objectId }),
      );
      frameId = node.frameId;
    }
    if (!frameId) throw new DocumentGone();
    document.frameIds.set(id, frameId);
    const inner = await this.ofFrame(frameId, this.page.frames.get(frameId)?.cdp ?? document.cdp);
    inner.parent = { document, id };
    return inner;
  }

  /** Takes a ref with or without the brackets that an observation puts around it. */
  find(written: string): Target | undefined {
    const ref = written.replace(/^\[|\]$/g, '');
    for (const document of this.byFrame.values()) {
      const id = document.idByRef.get(ref);
      if (id !== undefined) return { document, id };
    }
    return undefined;
  }

  all(): PageDocument[] {
    return [...this.byFrame.values()];
  }

  current(frameId: string): PageDocument | undefined {
    return this.byFrame.get(frameId);
  }

  /** A document that has run no script has no worlds yet. */
  private async ofFrame(frameId: string, cdp: CDPSession): Promise<PageDocument> {
    if (!this.byFrame.has(frameId))
      await cdp.send('Page.createIsolatedWorld', { frameId, worldName: TAB_WORLD }).catch(() => {});
    const document = this.byFrame.get(frameId);
    if (!document) throw new DocumentGone();
    return document;
  }

  private forget(isGone: (document: PageDocument) => boolean): void {
    for (const document of this.byFrame.values()) if (isGone(document)) this.byFrame.delete(document.frameId);
  }
}
