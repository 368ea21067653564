import type { CDPSession, Protocol } from 'puppeteer-core';
import { ToolError } from '../../../protocol/result.ts';
import type { Source } from '../observation/rows.ts';
import type { Line, Outline, PageApi, Place, Settled } from '../page/api.ts';
import driverSource from '../page/main.ts?script';
import { isWeb } from '../trust/sites.ts';
import type { RefCounter } from './ref-counter.ts';

/** The document was replaced or removed while it was being asked. */
export class DocumentGone extends ToolError {
  constructor() {
    super('CONFLICT', 'The page changed while it was being read. Observe it again.');
  }
}

/** An outline that was read ahead stands for the page only if it is used at once. */
const FRESH_MS = 10;
const GONE = /context|navigated or closed|Session closed|Target closed|Promise was collected|No frame|Could not find/i;

/** One document of one frame, reached through the driver's isolated world in it. */
export class PageDocument implements Source {
  /** The frame element that holds it, once that has been found. */
  parent: { document: PageDocument; id: number } | undefined;
  readonly idByRef = new Map<string, number>();
  /** The frames of its frame elements. */
  readonly frameIds = new Map<number, string>();
  private readonly refById = new Map<number, string>();
  /** The outline that came with the last `settle`. */
  private ahead: { outline: Outline; at: number } | undefined;
  private loading: Promise<Place> | undefined;
  private known: { version: number; lines: Line[] } = { version: -1, lines: [] };

  constructor(
    readonly cdp: CDPSession,
    readonly frameId: string,
    readonly context: Pick<Protocol.Runtime.ExecutionContextDescription, 'id' | 'uniqueId'>,
    private readonly refs: RefCounter,
  ) {}

  refOf(id: number): string {
    const ref = this.refById.get(id) ?? this.refs.next();
    this.refById.set(id, ref);
    this.idByRef.set(ref, id);
    return ref;
  }

  /** The address whose site rules apply to it. A blank or sandboxed frame belongs to the page that made it. */
  async address(): Promise<string> {
    const { url, origin } = await this.load();
    if (isWeb(origin)) return isWeb(url) ? url : origin;
    return this.parent && /^(about|data|blob|chrome-error):/.test(url) ? this.parent.document.address() : url;
  }

  async call<Name extends keyof PageApi>(
    name: Name,
    ...args: Parameters<PageApi[Name]>
  ): Promise<Awaited<ReturnType<PageApi[Name]>>> {
    // Commands run in order, so the first call need not wait for the script to load.
    void this.load();
    this.ahead = undefined;
    const { value } = await this.evaluate(`driver.ask('${name}', ${JSON.stringify(args)})`);
    return value && JSON.parse(value);
  }

  async settle(boundMs: number, frames: number, readsAhead: boolean): Promise<Settled> {
    const { version, lines } = this.known;
    const { outline, ...settled } = await this.call('settle', boundMs, frames, readsAhead ? version : null);
    this.ahead = outline && { outline: this.patched(lines, outline), at: performance.now() };
    return settled;
  }

  /** The whole outline, though only what changed is sent. */
  async outline(mayReuse: boolean): Promise<Outline> {
    const { ahead, known } = this;
    this.ahead = undefined;
    if (mayReuse && ahead && performance.now() - ahead.at < FRESH_MS) return ahead.outline;
    return this.patched(known.lines, await this.call('outline', known.version, mayReuse));
  }

  /** Lends the protocol's own handle to an element. */
  async withElement<Value>(id: number, use: (objectId: string) => Promise<Value>): Promise<Value> {
    const { objectId } = await this.evaluate(`driver.element(${id})`);
    if (!objectId) throw new DocumentGone();
    try {
      return await use(objectId);
    } finally {
      this.cdp.send('Runtime.releaseObject', { objectId }).catch(() => {});
    }
  }

  async evaluate(expression: string, returnByValue = false): Promise<Protocol.Runtime.RemoteObject> {
    const { result, exceptionDetails } = await this.cdp
      .send('Runtime.evaluate', {
        expression,
        uniqueContextId: this.context.uniqueId,
        awaitPromise: true,
        returnByValue,
      })
      .catch((error: Error) => {
        throw GONE.test(error.message) ? new DocumentGone() : error;
      });
    if (!exceptionDetails) return result;
    const cause = exceptionDetails.exception?.description?.split('\n')[0] ?? exceptionDetails.text;
    throw new ToolError('TOOL_FAILED', `The page could not be read (${cause}). Reload it, or take a screenshot.`);
  }

  private patched(before: Line[], outline: Outline): Outline {
    const lines = before
      .slice(0, outline.keepStart)
      .concat(outline.lines, before.slice(before.length - outline.keepEnd));
    this.known = { version: outline.version, lines };
    return { ...outline, lines };
  }

  private load(): Promise<Place> {
    if (this.loading) return this.loading;
    this.loading = this.evaluate(`${driverSource};driver.place()`, true).then(({ value }) => value);
    this.loading.catch(() => {
      this.loading = undefined;
    });
    return this.loading;
  }
}
