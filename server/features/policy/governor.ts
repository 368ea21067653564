import type { Policy, TextRule } from '../../protocol/models/policies.ts';
import { BUDGET_WARNING, describeRule, isTextRule } from '../../protocol/models/policy-rules.ts';
import { ToolError } from '../../protocol/result.ts';
import type { Middleware, ModelCall } from '../model/index.ts';
import { modelOf } from '../usage/index.ts';
import type { Limits } from './limits.ts';
import type { Notices } from './notices.ts';
import type { Policies } from './policies.ts';
import { mapTexts, textsOf } from './text/call-text.ts';
import type { Span } from './text/detectors.ts';
import { Redaction } from './text/redaction.ts';
import type { Scanner } from './text/scanner.ts';

/** Callers that get the reply as it is, outside the registry, which is what keeps placeholders out of files for the rest. */
const OUTSIDE_CALLERS = new Set(['proxy', 'plugin']);

/** Holds every model call to the user's policies. Whatever goes wrong in here, the call is not sent. */
export class Governor {
  constructor(
    private readonly policies: Policies,
    private readonly limits: Limits,
    private readonly scanner: Scanner,
    private readonly notices: Notices,
  ) {}

  readonly middleware: Middleware = (call, next) => this.govern(call, next);

  private async *govern(...[call, next]: Parameters<Middleware>): ReturnType<Middleware> {
    const policies = this.policies.inForce(call.projectId);
    const redaction = new Redaction();
    const cleaned = await this.clean(call, policies, redaction);
    // Nothing is awaited from the check to the count, so two calls cannot both take the last place.
    for (const policy of policies) {
      const breach = this.limits.breach(policy, call);
      if (breach) this.enforce(policy, call, breach);
    }
    const release = this.limits.admit(policies, call);
    try {
      const restores = !redaction.isEmpty && OUTSIDE_CALLERS.has(call.caller.kind) && call.kind === 'chat';
      yield* restores ? redaction.restore(next(cleaned), call.request.responseFormat?.type === 'json') : next(cleaned);
    } finally {
      release();
    }
  }

  /** Tells the user of each budget that is nearly used up. */
  watchBudgets(): void {
    for (const policy of this.policies.all.values()) {
      const { rule } = policy;
      const share = policy.isEnabled && rule.kind === 'budget' ? this.limits.spent(policy, rule) / rule.amount : 0;
      if (share >= BUDGET_WARNING)
        this.notices.tell(
          policy.policyId,
          'warn',
          `${describeRule(rule)} is ${Math.floor(share * 100)}% used.`,
          'nearly',
        );
    }
  }

  private async clean(call: ModelCall, policies: Policy[], redaction: Redaction): Promise<ModelCall> {
    const applying = policies.filter(
      (policy): policy is Policy & { rule: TextRule } =>
        isTextRule(policy.rule) && (policy.includeLocal || !call.provider.isLocal),
    );
    if (applying.length === 0) return call;
    const texts = textsOf(call);
    const hidden = new Map<string, Span[]>();
    for (const policy of applying) {
      const found = await this.scanner.scan(policy.rule, texts);
      if (found.some((spans) => spans.length > 0)) this.enforce(policy, call, 'found in the request');
      if (policy.action !== 'redact') continue;
      for (const [index, text] of texts.entries())
        if (found[index]?.length) hidden.set(text, [...(hidden.get(text) ?? []), ...found[index]]);
    }
    return hidden.size === 0 ? call : mapTexts(call, (text) => redaction.apply(text, hidden.get(text) ?? []));
  }

  private enforce({ policyId, rule, action }: Policy, call: ModelCall, breach: string): void {
    // A pattern is often the very word to be kept from models, and an agent reads this message.
    const name = rule.kind === 'pattern' ? 'One of your patterns' : describeRule(rule);
    const outcome = { block: 'was blocked', warn: 'was sent all the same', redact: 'was sent with that redacted' }[
      action
    ];
    const message = `${name}: ${breach}. The call to ${modelOf(call)} ${outcome}.`;
    this.notices.tell(policyId, action, message, modelOf(call));
    if (action !== 'block') return;
    const code = rule.kind === 'rate' || rule.kind === 'budget' ? 'LIMIT_EXCEEDED' : 'PERMISSION_DENIED';
    throw new ToolError(code, `${message} The policy is in Settings, under Model policies.`);
  }
}
