import type { Protocol } from 'puppeteer-core';
import { Emitter } from '../../../core/index.ts';
import type { Box } from '../../../protocol/browser/browser-stream.ts';
import { type FrameSession, ignore } from './live-page.ts';

/** Scripts that run in every document share this world: each further one adds to every navigation. */
export const TAB_WORLD = 'berthTab';

/** One document's copy of a world. */
export interface WorldContext {
  session: FrameSession;
  contextId: number;
}

/** A script of Berth's in an isolated world, out of the page's reach. It reports by calling `berthReport(json)`. */
export class World {
  readonly reported = new Emitter<WorldContext & { message: unknown }>();
  private readonly known = new WeakMap<FrameSession['cdp'], Set<number>>();

  constructor(
    private readonly name: string,
    private readonly source: string,
  ) {}

  /** Runs the script in the session's documents, now and from now on. A second call does nothing. */
  install(session: FrameSession): Promise<unknown> | undefined {
    const { cdp } = session;
    if (this.known.has(cdp)) return undefined;
    const contexts = new Set<number>();
    const binding = `${this.name}Report`;
    this.known.set(cdp, contexts);
    cdp.on('Runtime.executionContextCreated', ({ context }) => context.name === this.name && contexts.add(context.id));
    cdp.on('Runtime.executionContextDestroyed', (event) => contexts.delete(event.executionContextId));
    cdp.on('Runtime.executionContextsCleared', () => contexts.clear());
    cdp.on('Runtime.bindingCalled', ({ name, payload, executionContextId: contextId }) => {
      if (name === binding) this.reported.emit({ session, contextId, message: parse(payload) });
    });
    cdp.send('Runtime.addBinding', { name: binding, executionContextName: this.name }).catch(ignore);
    const source = `globalThis.berthReport = (json) => ${binding}(json);\n${this.source}`;
    return cdp
      .send('Page.addScriptToEvaluateOnNewDocument', { source, worldName: this.name, runImmediately: true })
      .catch(ignore);
  }

  contextsOf(sessions: FrameSession[]): WorldContext[] {
    return sessions.flatMap((session) =>
      [...(this.known.get(session.cdp) ?? [])].map((contextId) => ({ session, contextId })),
    );
  }
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Calls a function that the world's script has put on `berth`. Undefined when the document has gone. */
export async function callInWorld(
  { session, contextId }: WorldContext,
  name: string,
  argument?: unknown,
  returnByValue = true,
): Promise<Protocol.Runtime.RemoteObject | undefined> {
  const call = { functionDeclaration: `(argument) => berth.${name}(argument)`, arguments: [{ value: argument }] };
  const reply = await session.cdp
    .send('Runtime.callFunctionOn', { ...call, executionContextId: contextId, returnByValue })
    .catch(ignore);
  return reply?.result;
}

/** An element's place in the tab's viewport, through any frames around it. */
export async function boxOf(session: FrameSession, node: Protocol.DOM.GetBoxModelRequest): Promise<Box> {
  const { border } = (await session.cdp.send('DOM.getBoxModel', node)).model;
  const xs = border.filter((_, index) => index % 2 === 0);
  const ys = border.filter((_, index) => index % 2 === 1);
  const box = { x: Math.min(...xs), y: Math.min(...ys), width: 0, height: 0 };
  box.width = Math.max(...xs) - box.x;
  box.height = Math.max(...ys) - box.y;
  for (let frame = session; frame.parent; frame = frame.parent) {
    const { backendNodeId } = await frame.parent.cdp.send('DOM.getFrameOwner', { frameId: frame.frameId });
    const [x = 0, y = 0] = (await frame.parent.cdp.send('DOM.getBoxModel', { backendNodeId })).model.content;
    box.x += x;
    box.y += y;
  }
  return box;
}
