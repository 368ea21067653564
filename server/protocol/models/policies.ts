import * as z from 'zod';

const Time = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Write it as HH:MM');

export const Rule = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('secrets') }),
  z.strictObject({ kind: z.literal('personal') }),
  z.strictObject({
    kind: z.literal('pattern'),
    pattern: z.string().min(1).max(2000),
    ignoreCase: z.boolean().optional(),
  }),
  z.strictObject({ kind: z.literal('models'), allow: z.array(z.string().min(1).max(400)).min(1).max(200) }),
  z.strictObject({ kind: z.literal('local-only') }),
  z.strictObject({ kind: z.literal('rate'), calls: z.int().min(1).max(100_000), per: z.enum(['minute', 'hour']) }),
  /** Days count from Sunday, 0. A span that ends before it starts runs past midnight. */
  z.strictObject({
    kind: z.literal('hours'),
    from: Time,
    to: Time,
    days: z.array(z.int().min(0).max(6)).min(1).optional(),
  }),
  z.strictObject({
    kind: z.literal('budget'),
    unit: z.enum(['tokens', 'money']),
    amount: z.number().positive(),
    period: z.enum(['day', 'week', 'month']),
  }),
]);
export type Rule = z.infer<typeof Rule>;
export type TextRule = Extract<Rule, { kind: 'secrets' | 'personal' | 'pattern' }>;

export const Policy = z.object({
  policyId: z.string(),
  /** Null for every project, and for calls that belong to none. */
  projectId: z.string().nullable(),
  rule: Rule,
  action: z.enum(['block', 'warn', 'redact']),
  /** Whether a text rule also holds for providers on this machine. Other rules always do. */
  includeLocal: z.boolean(),
  isEnabled: z.boolean(),
});
export type Policy = z.infer<typeof Policy>;

export const PolicyNotice = z.object({
  at: z.number(),
  policyId: z.string(),
  action: Policy.shape.action,
  message: z.string(),
});
export type PolicyNotice = z.infer<typeof PolicyNotice>;
