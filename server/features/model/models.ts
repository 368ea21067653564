import { type Core, type Dispose, watchForHang } from '../../core/index.ts';
import type { Provider } from '../../protocol/models/models.ts';
import { ToolError } from '../../protocol/result.ts';
import { type Access, usageOf } from './backends/backend.ts';
import { backendFor } from './backends/load.ts';
import type {
  CallHandler,
  CallOrigin,
  ChatRequest,
  Middleware,
  ModelCall,
  ModelEvent,
  ModelFacts,
  ModelTask,
} from './calls.ts';
import { explain, ModelError } from './failures.ts';
import type { KeyStore } from './key-store.ts';
import type { Providers } from './providers.ts';
import { retrying } from './retry.ts';
import type { ModelSettings } from './settings.ts';

export interface Completion {
  system?: string | undefined;
  prompt: string;
  maxOutputTokens?: number | undefined;
}

const LOOKUP_MS = 5000;
/** A local server can be restarted with another context size, so what it said is not believed for long. */
const FACTS_MS = 5 * 60 * 1000;

/** The one path to every model. */
export class Models {
  /** For a project that stands in for another, that other: its policies and budgets hold, and it is charged. */
  readonly accountOf = new Map<string, string>();
  private readonly middleware = new Set<Middleware>();
  private readonly known = new Map<string, { facts: Promise<ModelFacts>; expiresAt: number }>();

  constructor(
    private readonly core: Core,
    readonly providers: Providers,
    readonly keys: KeyStore,
    readonly settings: ModelSettings,
  ) {
    providers.changed.on(() => this.known.clear());
  }

  /** Adds middleware inside that which is already there. Retries happen inside all of it. */
  use(middleware: Middleware): Dispose {
    this.middleware.add(middleware);
    return () => this.middleware.delete(middleware);
  }

  chat(model: string, request: ChatRequest, origin: CallOrigin): AsyncIterable<ModelEvent> {
    return this.call(model, { kind: 'chat', request }, origin);
  }

  /** One prompt, one answer. `isCut` says that the answer ran into the output limit. */
  async complete(
    model: string,
    { system, prompt, maxOutputTokens }: Completion,
    origin: CallOrigin,
  ): Promise<{ text: string; isCut: boolean }> {
    const request: ChatRequest = {
      prompt: [{ role: 'user', content: [{ type: 'text', text: prompt }] }],
      ...(maxOutputTokens && { maxOutputTokens }),
    };
    if (system) request.prompt.unshift({ role: 'system', content: system });
    let text = '';
    let isCut = false;
    for await (const event of this.chat(model, request, origin)) {
      if (event.type === 'text-delta') text += event.delta;
      if (event.type === 'finish') isCut = event.finishReason.unified === 'length';
    }
    return { text: text.trim(), isCut };
  }

  async embed(model: string, values: string[], origin: CallOrigin): Promise<number[][]> {
    let embeddings: number[][] = [];
    for await (const event of this.call(model, { kind: 'embedding', values }, origin)) {
      if (event.type === 'embeddings') embeddings = event.embeddings;
    }
    return embeddings;
  }

  /** The model for work that names none: the user's default. */
  defaultModel(): string {
    const model = this.settings.defaultModel.get();
    if (!model)
      throw new ToolError('NOT_FOUND', 'No model is chosen. Name one, or set a default in Settings, under Models.');
    return model;
  }

  /** The ids of a provider's models, as it lists them now. */
  list(provider: Provider): Promise<string[]> {
    return this.reach(provider, AbortSignal.timeout(LOOKUP_MS), async (access) => (await backendFor(access)).list());
  }

  /** What is known of a model. Its context size is the one that calls are really made with. */
  async facts(model: string): Promise<ModelFacts> {
    const { provider, modelId } = this.providers.resolve(model);
    const told = await this.lookUp(provider, modelId);
    if (provider.kind !== 'ollama') return { ...told, contextTokens: provider.contextTokens ?? told.contextTokens };
    const wanted = provider.contextTokens ?? this.settings.ollamaContext.get();
    return { ...told, contextTokens: Math.min(wanted, told.contextTokens ?? wanted) };
  }

  /** Runs something against a provider's own API that is not a model call, and explains its failure. */
  async reach<Value>(provider: Provider, signal: AbortSignal, use: (access: Access) => Promise<Value>): Promise<Value> {
    const key = await this.providers.keyOf(provider);
    try {
      return await use(this.accessTo(provider, key, signal));
    } catch (error) {
      throw explain(error, provider, key);
    }
  }

  private accessTo(provider: Provider, key: string | undefined, signal: AbortSignal): Access {
    return { provider, key, signal, silenceMs: this.settings.silenceSeconds.get() * 1000 };
  }

  private lookUp(provider: Provider, modelId: string): Promise<ModelFacts> {
    const id = `${provider.providerId}/${modelId}`;
    const cached = this.known.get(id);
    if (cached && cached.expiresAt > Date.now()) return cached.facts;
    const ask = async (access: Access): Promise<ModelFacts> => (await backendFor(access)).facts(modelId);
    // Many servers list nothing, and their models work all the same.
    const facts = this.reach(provider, AbortSignal.timeout(LOOKUP_MS), ask).catch(() => {
      if (provider.kind === 'ollama') this.known.delete(id);
      return {};
    });
    this.known.set(id, { facts, expiresAt: Date.now() + FACTS_MS });
    return facts;
  }

  /** The path itself, for a caller that needs every event. */
  async *call(model: string, task: ModelTask, origin: CallOrigin): AsyncGenerator<ModelEvent> {
    const { suspension } = this.core.permissions;
    if (suspension) throw new ToolError('PERMISSION_DENIED', suspension);
    const handler = [...this.middleware, retrying].reduceRight<CallHandler>(
      (next, middleware) => (call) => middleware(call, next),
      (call) => this.send(call),
    );
    const projectId = this.accountOf.get(origin.projectId ?? '') ?? origin.projectId;
    yield* handler({ ...origin, projectId, ...task, ...this.providers.resolve(model) });
  }

  private async *send(call: ModelCall): AsyncGenerator<ModelEvent> {
    const { provider, modelId } = call;
    const key = await this.providers.keyOf(provider);
    // A reader that leaves early must end the request too, or the model would go on generating.
    const hangUp = new AbortController();
    const signal = AbortSignal.any([call.signal, hangUp.signal]);
    const access = this.accessTo(provider, key, signal);
    const seconds = this.settings.hungSeconds.get();
    let hasSpoken = false;
    const stopWatching = watchForHang({
      patienceMs: seconds * 1000,
      ping: async () => (await backendFor(access)).list(),
      isInDoubt: () => {
        const wasSilent = !hasSpoken;
        hasSpoken = false;
        return wasSilent;
      },
      onHang: () => {
        const remedy = 'Restart it, or raise models.hungSeconds if it is only slow.';
        hangUp.abort(new ModelError('other', `${provider.name} has answered nothing for ${seconds} s. ${remedy}`));
      },
    });
    try {
      const backend = await backendFor(access);
      if (call.kind === 'embedding') {
        const { embeddings, tokens } = await backend.embed(modelId, call.values);
        yield { type: 'embeddings', embeddings };
        yield { type: 'finish', finishReason: { unified: 'stop', raw: undefined }, usage: usageOf(tokens, 0) };
        return;
      }
      let hasContent = false;
      for await (const event of backend.chat(modelId, call.request, () => this.facts(`${provider.name}/${modelId}`))) {
        hasSpoken = true;
        if (event.type === 'error') throw event.error;
        hasContent ||= /^(text|reasoning|tool)-/.test(event.type);
        if (
          event.type === 'finish' &&
          !hasContent &&
          event.finishReason.unified === 'other' &&
          !event.finishReason.raw
        ) {
          throw new ModelError('other', `${provider.name} sent no reply. Check that ${provider.baseUrl} is its API.`);
        }
        yield event;
      }
    } catch (error) {
      signal.throwIfAborted();
      throw explain(error, provider, key);
    } finally {
      stopWatching();
      hangUp.abort();
    }
  }
}
