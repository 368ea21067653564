import type { Setting } from '../../core/index.ts';
import { failureOf, messageOf, ToolError } from '../../protocol/result.ts';
import { type CallOrigin, ModelError, type Models } from '../model/index.ts';

const MAX_DIMENSIONS = 8192;

/** A rate limit or a budget, unlike a text that is too long, says nothing about the texts. */
function isOutOfAllowance(error: unknown): boolean {
  return failureOf(error).code === 'LIMIT_EXCEEDED' && !(error instanceof ModelError && error.kind === 'context');
}

/** The user's embedding model, as one project may use it. */
export class Embedder {
  constructor(
    private readonly models: Models,
    readonly setting: Setting<string>,
    private readonly projectId: string,
  ) {}

  /** What tells one model's vectors from another's. The same name at another address may be another model. */
  identify(): string {
    const { provider, modelId } = this.models.providers.resolve(this.setting.get());
    return `${provider.baseUrl} ${modelId}`;
  }

  async embed(texts: string[], signal: AbortSignal): Promise<Float32Array[]> {
    const caller = { kind: 'knowledge', id: 'knowledge', name: 'Search by meaning' };
    const origin: CallOrigin = { caller, projectId: this.projectId, purpose: 'embedding', signal };
    const vectors = await this.models.embed(this.setting.get(), texts, origin);
    const size = vectors[0]?.length ?? 0;
    const isSound = (vector: number[]): boolean => vector.length === size && vector.every(Number.isFinite);
    if (vectors.length !== texts.length || size === 0 || size > MAX_DIMENSIONS || !vectors.every(isSound))
      throw new ToolError('TOOL_FAILED', 'Its answer was not one vector for each text. Choose an embedding model.');
    return vectors.map((vector) => Float32Array.from(vector));
  }

  /** Gives null for a text that a policy or the model refuses, so that it does not hold up the rest. */
  async embedWhatItTakes(texts: string[], signal: AbortSignal): Promise<(Float32Array | null)[]> {
    try {
      return await this.embed(texts, signal);
    } catch (error) {
      if (isOutOfAllowance(error)) throw error;
      // If a harmless word fails too, the fault is not in the texts.
      await this.embed(['test'], signal);
      if (texts.length === 1) return [null];
      const half = Math.ceil(texts.length / 2);
      const first = await this.embedWhatItTakes(texts.slice(0, half), signal);
      return [...first, ...(await this.embedWhatItTakes(texts.slice(half), signal))];
    }
  }

  explain(error: unknown): string {
    return `Search goes by words alone, since ${this.setting.get()} failed: ${messageOf(error)}`;
  }
}
