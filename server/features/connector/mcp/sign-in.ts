import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Core } from '../../../core/index.ts';
import { messageOf, ToolError } from '../../../protocol/result.ts';
import type { Connectors } from './connectors.ts';
import { CALLBACK_PATH, type Link } from './link.ts';
import type { Session } from './session.ts';

const PATIENCE_MS = 10 * 60 * 1000;

/** The sign-ins that the user has begun. Each returns once, with the `state` that it left with. */
export class SignIns {
  private readonly pending = new Map<string, { link: Link; session: Session; state: string; endsAt: number }>();

  constructor(
    private readonly core: Core,
    private readonly connectors: Connectors,
  ) {}

  /** Resolves to the page to sign in on, or null if none is needed. `origin` is Berth as the user's browser sees it. */
  async begin(name: string, origin = this.core.endpoints.url): Promise<string | null> {
    const link = this.connectors.get(name);
    const { state, error } = await link.restart(new URL(CALLBACK_PATH, origin).href);
    if (state === 'connected') return null;
    const { session, account } = link.refused ?? {};
    if (!session || !account?.authorizationUrl)
      throw new ToolError('TOOL_FAILED', `${name} offers no sign-in. ${error ?? 'Check its Authorization header.'}`);
    this.pending.set(name, { link, session, state: account.state(), endsAt: Date.now() + PATIENCE_MS });
    return account.authorizationUrl.href;
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://localhost');
    if (pathname !== CALLBACK_PATH || request.method !== 'GET') throw new ToolError('NOT_FOUND', 'Nothing is here.');
    const [status, text] = await this.finish(searchParams).then(
      (name) => [200, `You are signed in to ${name}. You can close this tab.`] as const,
      (error: unknown) => [400, `The sign-in failed. ${messageOf(error)}`] as const,
    );
    response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' }).end(text);
  }

  private async finish(params: URLSearchParams): Promise<string> {
    const [name = '', begun] = [...this.pending].find(([, { state }]) => state === params.get('state')) ?? [];
    this.pending.delete(name);
    if (!begun || begun.endsAt < Date.now() || this.connectors.get(name) !== begun.link)
      throw new Error('This link has been used or has expired. Start again in Settings, under Connectors.');
    const code = params.get('code');
    if (!code) throw new Error('Access was not granted.');
    await begun.session.finishSignIn(code, params.get('iss'));
    const { state, error } = await begun.link.restart();
    if (state !== 'connected') throw new Error(error ?? 'The server did not accept the token.');
    return name;
  }
}
