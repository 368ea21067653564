import { MAX_RESULT_CHARACTERS } from '../limits.ts';

/** How much the agent gives a model to read. */
export interface Fit {
  tier: 'small' | 'medium' | 'large';
  /** The context size that is planned for. */
  tokens: number;
  /** The longest tool result, attachment or instruction file, in characters. */
  partLimit: number;
}

/** Code and JSON take more tokens than prose, whose usual figure is 4. */
export const CHARACTERS_PER_TOKEN = 3.5;
const SMALL_BELOW = 20_000;
const LARGE_FROM = 100_000;
/** Most hosted models have at least this. A smaller one says so by refusing a request. */
const ASSUMED_TOKENS = 128_000;

export function fitOf(contextTokens: number | undefined): Fit {
  const tokens = contextTokens ?? ASSUMED_TOKENS;
  const partLimit = Math.min(MAX_RESULT_CHARACTERS * 2, Math.floor((tokens * CHARACTERS_PER_TOKEN) / 5));
  if (tokens < SMALL_BELOW) return { tier: 'small', tokens, partLimit };
  return { tier: contextTokens !== undefined && tokens >= LARGE_FROM ? 'large' : 'medium', tokens, partLimit };
}

/** By bytes, so that scripts such as Chinese, at about a token a character, are not undercounted. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / CHARACTERS_PER_TOKEN);
}
