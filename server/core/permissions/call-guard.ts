import { isGrantable } from '../../protocol/access/needs.ts';
import type { Need } from '../../protocol/access/permissions.ts';
import type { Capability, Delegate } from '../../protocol/caller.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Tool, ToolContext } from '../tools/tool.ts';
import type { Permissions } from './permissions.ts';
import { judge, type Subject, type Verdict } from './policy.ts';

interface GuardedCall extends Pick<ToolContext, 'signal' | 'progress' | 'offTheClock'> {
  caller: Delegate;
  toolName: string;
  tool: Tool;
  input: Record<string, unknown>;
}

/** Holds one call of a delegate to the policy, and remembers what the user allowed for this call alone. */
export class CallGuard {
  private readonly allowedOnce: Need[] = [];

  constructor(
    private readonly permissions: Permissions,
    private readonly call: GuardedCall,
  ) {}

  /** The check before the handler runs. */
  async admit(): Promise<void> {
    const { caller, tool, input } = this.call;
    // The project and the capabilities are checked first, so that resolving the subject reveals nothing.
    await this.authorize({ projectId: input.projectId as string | undefined, releasesOwn: true });
    // While the user reads the card, a link can be retargeted or a tab can navigate: look again after each answer.
    let asked = true;
    while (asked) asked = await this.authorize((await tool.subject?.(input, caller)) ?? {});
  }

  allows(subject: Subject, capabilities?: readonly Capability[]): boolean {
    const verdict = this.verdictOn(subject, capabilities);
    return 'missing' in verdict && verdict.missing.length === 0;
  }

  /** Resolves to whether the user had to be asked. */
  async authorize(subject: Subject, capabilities?: readonly Capability[]): Promise<boolean> {
    const verdict = this.verdictOn(subject, capabilities);
    if ('refusal' in verdict) throw new ToolError('PERMISSION_DENIED', verdict.refusal);
    if (verdict.missing.length === 0) return false;
    const { caller, toolName, signal, progress, offTheClock } = this.call;
    const preview = (await subject.preview?.()) ?? this.plainPreview(verdict.missing);
    const question = { caller, toolName, needs: verdict.missing, site: subject.site, preview };
    await offTheClock(this.permissions.ask(question, signal, progress));
    // A consequential action is allowed for the one check that asked, even within a batch of steps.
    this.allowedOnce.push(...verdict.missing.filter(isGrantable));
    return verdict.missing.some(isGrantable);
  }

  /** Leave for a whole tool says nothing of this call, so the card shows its arguments. */
  private plainPreview(needs: Need[]): { code?: string } {
    const lines = Object.entries(this.call.input)
      .filter(([key]) => key !== 'projectId')
      .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
    return lines.length > 0 && needs.some(({ kind }) => kind === 'tool') ? { code: lines.join('\n') } : {};
  }

  private verdictOn(subject: Subject, capabilities = this.call.tool.capabilities): Verdict {
    const { caller, toolName } = this.call;
    if (this.permissions.suspension) return { refusal: this.permissions.suspension };
    return judge(caller, toolName, capabilities, subject, [
      ...this.permissions.grants.heldBy(caller),
      ...this.allowedOnce,
    ]);
  }
}
