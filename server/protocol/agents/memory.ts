import * as z from 'zod';

const Phrase = z.string().trim().min(1).max(300);

export const Statement = z.object({
  kind: z.enum(['entity', 'relation', 'decision']).describe('What a thing is, how two are tied, or what was chosen'),
  subject: Phrase.describe('The thing that it is about'),
  relation: Phrase.describe('As in "is", "uses" or "deploys to"'),
  object: Phrase.describe('The other thing, or the value'),
});
export type Statement = z.infer<typeof Statement>;

export const Fact = Statement.extend({
  factId: z.string(),
  /** Null for a fact that the user added. */
  source: z.object({ agentId: z.string(), title: z.string(), quote: z.string().nullable() }).nullable(),
  supersededBy: z.string().nullable(),
  createdAt: z.number(),
});
export type Fact = z.infer<typeof Fact>;
