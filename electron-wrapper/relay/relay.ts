import { randomUUID } from 'node:crypto';
import { messageOf } from '../../server/protocol/result.ts';
import { type Context, RelayedPage, type Surroundings } from './relayed-page.ts';
import type { Params, View, Views } from './views.ts';

const OWN_CONTEXT = 'profile';
const SERVER_ERROR = -32000;

export interface Command {
  id: number;
  method: string;
  params?: Params;
  sessionId?: string;
}

function found<Value>(known: Map<string, Value>, id: unknown, noun: string): Value {
  const value = known.get(String(id));
  if (!value) throw new Error(`Target closed: there is no ${noun} ${id}.`);
  return value;
}

/** Presents one profile's views as a browser-level CDP endpoint. It answers the commands that Berth sends there. */
export class Relay implements Surroundings {
  readonly sessions = new Map<string, RelayedPage>();
  readonly pages = new Map<string, RelayedPage>();
  readonly downloads = new Map<string, () => void>();
  private readonly contexts = new Map<string, Promise<Context>>();
  private isClosed = false;

  constructor(
    private readonly views: Views,
    profileId: string,
    private readonly post: (message: object) => void,
  ) {
    this.addContext(OWN_CONTEXT, profileId);
  }

  async receive({ id, method, params = {}, sessionId }: Command): Promise<void> {
    try {
      const result = await (sessionId
        ? found(this.sessions, sessionId, 'session').send(method, params, sessionId)
        : this.answer(method, params));
      this.post({ id, sessionId, result: result ?? {} });
    } catch (error) {
      this.post({ id, sessionId, error: { code: SERVER_ERROR, message: messageOf(error) } });
    }
  }

  readonly emit = (method: string, params: Params, sessionId?: string): void => {
    // To the server, a page that ends is a tab that closed itself. One that ends with its browser must only sleep.
    if (!this.isClosed) this.post({ method, params, sessionId });
  };

  adopt(view: View, context: Context, opener?: Params): void {
    const { sessionId } = new RelayedPage(view, context, this);
    const { browserContextId } = context;
    const targetInfo = { targetId: view.targetId, type: 'page', url: '', title: '', browserContextId, ...opener };
    this.emit('Target.attachedToTarget', { sessionId, targetInfo, waitingForDebugger: true });
    if (this.isClosed) view.close();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const cancel of this.downloads.values()) cancel();
    await Promise.allSettled([...this.contexts.keys()].map((id) => this.closeContext(id)));
  }

  private async answer(method: string, params: Params): Promise<unknown> {
    const context = (): Promise<Context> => found(this.contexts, params.browserContextId ?? OWN_CONTEXT, 'context');
    switch (method) {
      case 'Browser.getVersion':
        return this.views.version;
      // Every view is reported and attached to.
      case 'Target.setDiscoverTargets':
      case 'Target.setAutoAttach':
        return {};
      case 'Target.createBrowserContext':
        return { browserContextId: (await this.addContext(randomUUID(), null)).browserContextId };
      case 'Target.disposeBrowserContext':
        return this.closeContext(String(params.browserContextId));
      case 'Target.createTarget': {
        const jar = await context();
        const view = await jar.partition.open();
        this.adopt(view, jar);
        return { targetId: view.targetId };
      }
      case 'Target.closeTarget':
        return found(this.pages, params.targetId, 'page').view.close();
      case 'Target.attachToTarget':
        return found(this.pages, params.targetId, 'page').send(method, params);
      case 'Target.detachFromTarget':
        return found(this.sessions, params.sessionId, 'session').send(method, params);
      case 'Browser.setPermission': {
        const { permission, setting, origin } = params as { permission: Params; setting: string; origin?: string };
        await (await context()).partition.permit(String(permission.name), setting === 'granted', origin);
        return {};
      }
      case 'Browser.setDownloadBehavior':
        (await context()).downloadPath = params.downloadPath as string;
        return {};
      case 'Browser.cancelDownload':
        return this.downloads.get(String(params.guid))?.();
      case 'Browser.close':
        return this.close();
      default:
        throw new Error(`The desktop app has no ${method} for the browser as a whole.`);
    }
  }

  private addContext(browserContextId: string, profileId: string | null): Promise<Context> {
    const context = this.views.partition(profileId).then((partition) => ({ browserContextId, partition }));
    // Whoever uses it hears of a failure.
    context.catch(() => {});
    this.contexts.set(browserContextId, context);
    return context;
  }

  private async closeContext(id: string): Promise<void> {
    const opening = found(this.contexts, id, 'context');
    this.contexts.delete(id);
    for (const { context, view } of [...this.pages.values()]) if (context.browserContextId === id) view.close();
    await (await opening).partition.close();
  }
}
