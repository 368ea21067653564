import { describeNeed, isGrantable } from '../../protocol/access/needs.ts';
import type { Grant, Lasts, Need, PermissionRequest, Preview } from '../../protocol/access/permissions.ts';
import type { Delegate } from '../../protocol/caller.ts';
import { ToolError, type ToolProgress } from '../../protocol/result.ts';
import { newId } from '../ids.ts';
import { Collection } from '../state/collection.ts';
import { Emitter } from '../state/emitter.ts';
import { covers } from './coverage.ts';
import type { GrantHolder, Grants } from './grants.ts';
import type { Site } from './policy.ts';

export interface Question {
  caller: Delegate;
  toolName: string;
  needs: Need[];
  site?: Site | undefined;
  preview: Preview;
}

export interface Decision {
  allow: boolean;
  lasts?: Lasts | undefined;
  /** What to grant in place of the request's own needs, such as a folder for one of its files. */
  grants?: Need[] | undefined;
  reason?: string | undefined;
}

/** A delegate with this many unanswered requests is flooding the user. */
const MAX_PENDING_PER_DELEGATE = 50;

/** The questions that wait for the user, and their answers. */
export class Permissions {
  readonly requests = new Collection<PermissionRequest>();
  /** Fires with a delegate's id when it disconnects, is revoked or is deleted. Whatever it holds must be let go. */
  readonly delegateLeft = new Emitter<string>();
  /** While set, every delegate is refused with this reason. */
  suspension: string | undefined;
  private readonly settlers = new Map<string, (refusal?: string) => void>();

  constructor(
    readonly grants: Grants,
    private readonly patienceMs: () => number,
    private readonly workbenchUrl: () => string,
  ) {
    this.delegateLeft.on((callerId) => {
      for (const { requestId } of this.pendingOf(callerId)) this.settlers.get(requestId)?.('The client is gone.');
    });
  }

  /** Resolves when the user allows it, and throws `PERMISSION_DENIED` when they refuse or do not answer. */
  async ask(question: Question, signal: AbortSignal, progress: (event: ToolProgress) => void): Promise<void> {
    signal.throwIfAborted();
    const { caller, toolName, needs, site, preview } = question;
    if (this.pendingOf(caller.id).length >= MAX_PENDING_PER_DELEGATE) {
      throw new ToolError('LIMIT_EXCEEDED', `${MAX_PENDING_PER_DELEGATE} of your calls already wait for the user.`);
    }
    const requestId = newId('request');
    const patienceMs = this.patienceMs();
    const where = `at ${this.workbenchUrl()} or with \`berth permission decide --request-id ${requestId} --allow\``;
    const wish = needs.slice(0, 3).map(describeNeed).join(' and ');
    const answer = new Promise<string | undefined>((resolve) => this.settlers.set(requestId, resolve));
    const settle = (refusal: string): void => this.settlers.get(requestId)?.(refusal);
    const timer = setTimeout(
      settle,
      patienceMs,
      `Nobody answered the request to ${wish}. Ask the user to watch ${this.workbenchUrl()}, then retry.`,
    );
    const withdraw = (): void => settle('The call was cancelled.');
    signal.addEventListener('abort', withdraw);
    this.requests.set(requestId, {
      requestId,
      toolName,
      caller: { kind: caller.kind, id: caller.id, name: caller.name },
      projectId: caller.projectId,
      needs,
      ...(site && { site: { origin: site.origin, own: site.own } }),
      preview,
      expiresAt: Date.now() + patienceMs,
    });
    progress({ waitingFor: requestId, message: `Waiting for leave to ${wish}. The user can give it ${where}.` });
    const refusal = await answer;
    clearTimeout(timer);
    signal.removeEventListener('abort', withdraw);
    this.settlers.delete(requestId);
    this.requests.delete(requestId);
    if (refusal !== undefined) throw new ToolError('PERMISSION_DENIED', refusal);
  }

  async decide(requestId: string, { allow, lasts = 'once', grants, reason }: Decision): Promise<void> {
    const request = this.requests.get(requestId);
    if (!request) throw new ToolError('NOT_FOUND', `The request ${requestId} is no longer waiting.`);
    const { caller, projectId, needs, site } = request;
    if (allow && lasts !== 'once') {
      // What is granted with a client's first connection is for that client alone, as is a plugin's.
      const isForAll = lasts === 'project' && caller.kind !== 'plugin' && needs[0]?.kind !== 'connect';
      const holder = { projectId, callerId: isForAll ? null : caller.id, callerName: caller.name, lasts };
      await this.grant(holder, grants ?? needs);
    }
    const hint =
      site && !site.own ? ` If ${site.origin} is this project's own site, they can mark it so in Settings.` : '';
    this.settlers.get(requestId)?.(allow ? undefined : `The user denied this${reason ? `: ${reason}` : '.'}${hint}`);
  }

  /** Adds grants, and lets through the waiting requests that they cover. */
  async grant(holder: GrantHolder, needs: readonly Need[]): Promise<Grant[]> {
    const lasting = needs.filter(isGrantable);
    const added = await this.grants.add(holder, lasting);
    for (const request of this.requests.values()) {
      const held = this.grants.heldBy({ ...request.caller, projectId: request.projectId });
      const isCovered = request.needs.every((need) => held.some((grant) => covers(grant, need)));
      if (isCovered) this.settlers.get(request.requestId)?.();
    }
    return added;
  }

  private pendingOf(callerId: string): PermissionRequest[] {
    return this.requests.values().filter((request) => request.caller.id === callerId);
  }
}
